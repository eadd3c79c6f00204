package dev.lru.contract;

import dev.lru.contract.CacheAction.Advance;
import dev.lru.contract.CacheAction.Get;
import dev.lru.contract.CacheAction.Put;
import dev.lru.contract.CacheAction.Remove;
import dev.lru.contract.CacheAdapter.Look;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One operation, done to both the model and the cache, and the judgement of which rules the cache broke in it. */
final class CheckedStep {

    private final CacheAction operation;
    private final List<CacheAction> earlier;
    private final Bounds settings;
    private final ReferenceModel model;
    private final List<Long> before;
    private final Map<Rule, String> findings = new LinkedHashMap<>();

    CheckedStep(Sequence sequence, int index, ReferenceModel model) {
        this.operation = sequence.operations().get(index);
        this.earlier = sequence.operations().subList(0, index);
        this.settings = sequence.settings();
        this.model = model;
        this.before = model.oldestFirst();
    }

    List<Long> before() {
        return before;
    }

    /** Each broken rule with its evidence. The first is the one to blame. */
    Map<Rule, String> findings() {
        return findings;
    }

    void perform(CacheAdapter cache, CacheSetup setup) {
        if (operation instanceof Get get) {
            ContractValue expected = model.get(get.key());
            checkResult(get.key(), expected, cache.get(get.key()));
        } else if (operation instanceof Put put && settings.isExact()) {
            model.put(put.key(), put.value());
            cache.put(put.key(), put.value());
        } else if (operation instanceof Put put) {
            cache.put(put.key(), put.value());
            List<Object> held = cache.look().order();
            model.put(
                    put.key(),
                    put.value(),
                    before.stream().filter(key -> !held.contains(key)).toList());
        } else if (operation instanceof Remove remove) {
            model.remove(remove.key());
            cache.remove(remove.key());
        } else if (operation instanceof Advance advance) {
            model.advance(advance.nanos());
            setup.setNanoTime(model.now());
        } else {
            model.clear();
            cache.clear();
        }
    }

    void checkState(Look look) {
        List<Object> live = model.withoutExpired(look.order());
        if (!live.equals(model.oldestFirst())) {
            report(ruleForOrder(live, live.size() < look.order().size()), "the order is not the expected one");
        }
        long weight = model.totalWeightWith(look.order());
        long reported = look.totalWeight().orElse(weight);
        if (settings.isWeighted() && findings.isEmpty() && reported != weight) {
            report(ruleForWeight(), "the total weight is " + reported + " and should be " + weight);
        }
        if (weight > settings.maxWeight()) {
            report(Rule.TOTAL_WEIGHT, "with its expired entries the cache weighs " + weight);
        }
        if (look.size() > settings.capacity()) {
            report(Rule.SIZE_WITHIN_CAPACITY, "the size is " + look.size());
        }
        if (new HashSet<>(look.order()).size() < look.order().size()) {
            report(Rule.NO_KEY_TWICE, "the order repeats a key");
        }
        if (look.size() != look.order().size()) {
            report(Rule.ORDER_MATCHES_SIZE, "the size is " + look.size());
        }
    }

    void report(Rule rule, String evidence) {
        findings.putIfAbsent(rule, evidence);
    }

    private void checkResult(long key, @Nullable ContractValue expected, @Nullable Object actual) {
        if (!Objects.equals(expected, actual)) {
            report(ruleForResult(key, actual), "the get returned " + actual + " and should return " + expected);
        }
    }

    private Rule ruleForResult(long key, @Nullable Object actual) {
        if (model.isExpired(key) || (actual == null && model.now() > 0)) {
            return Rule.EXPIRY;
        }
        if (settings.capacity() == 0) {
            return Rule.ZERO_CAPACITY;
        }
        boolean isReplacedValue =
                before.contains(key) && actual instanceof ContractValue value && earlier.contains(new Put(key, value));
        return isReplacedValue ? Rule.UPDATE_IN_PLACE : Rule.RETURNS_STORED_VALUE;
    }

    private Rule ruleForOrder(List<Object> live, boolean holdsExpired) {
        if (operation instanceof Get get) {
            return before.contains(get.key()) ? Rule.HIT_PROMOTES : Rule.MISS_KEEPS_ORDER;
        }
        if (operation instanceof Put put) {
            return ruleForPut(put, live, holdsExpired);
        }
        return operation instanceof Advance ? Rule.EXPIRY : Rule.REMOVAL;
    }

    private Rule ruleForPut(Put put, List<Object> live, boolean holdsExpired) {
        if (settings.capacity() == 0) {
            return Rule.ZERO_CAPACITY;
        }
        if (holdsExpired && !live.containsAll(model.oldestFirst())) {
            return Rule.EXPIRY;
        }
        if (!settings.isExact()) {
            return Rule.KEEPS_RECENT;
        }
        if (settings.isWeighted()) {
            return ruleForWeight();
        }
        return before.contains(put.key()) ? Rule.UPDATE_IN_PLACE : Rule.EVICTS_OLDEST;
    }

    /** Shrinking drops a weight bound that a failure does not need, so one that is left takes the blame. */
    private Rule ruleForWeight() {
        if (!(operation instanceof Put put)) {
            return Rule.TOTAL_WEIGHT;
        }
        if (put.value().weight() > settings.maxWeight()) {
            return Rule.OVERSIZED_REFUSED;
        }
        return before.contains(put.key()) ? Rule.REPLACEMENT_WEIGHT : Rule.TOTAL_WEIGHT;
    }
}
