package dev.lru.contract;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Caches with one fault each, and the rule that the kit must blame for it. */
enum BrokenCache {
    NO_PROMOTION_ON_READ(Rule.HIT_PROMOTES, setup -> new SmallCache(setup) {
        @Override
        void promote(Entry entry) {}
    }),
    A_MISS_REORDERS(Rule.MISS_KEEPS_ORDER, setup -> new SmallCache(setup) {
        @Override
        void missed() {
            Collections.rotate(entries, 1);
        }
    }),
    DUPLICATE_SLOT_ON_UPDATE(Rule.UPDATE_IN_PLACE, setup -> new SmallCache(setup) {
        @Override
        void discardOldValue(Long key) {}
    }),
    AN_UPDATE_KEEPS_THE_OLD_VALUE(Rule.UPDATE_IN_PLACE, setup -> new SmallCache(setup) {
        @Override
        void put(Long key, ContractValue value) {
            super.put(key, find(key) == null ? value : find(key).value());
        }
    }),
    AN_EQUAL_VALUE_IS_SKIPPED(Rule.UPDATE_IN_PLACE, setup -> new SmallCache(setup) {
        @Override
        void put(Long key, ContractValue value) {
            if (find(key) == null || !find(key).value().equals(value)) {
                super.put(key, value);
            }
        }
    }),
    EVICTS_THE_NEWEST(Rule.EVICTS_OLDEST, setup -> new SmallCache(setup) {
        @Override
        Entry victim() {
            return entries.get(Math.max(0, entries.size() - 2));
        }
    }),
    HOLDS_ONE_TOO_MANY(Rule.EVICTS_OLDEST, setup -> new SmallCache(setup) {
        @Override
        boolean isOverCapacity() {
            return entries.size() > setup.capacity() + 1;
        }
    }),
    HOLDS_ONE_TOO_FEW(Rule.EVICTS_OLDEST, setup -> new SmallCache(setup) {
        @Override
        boolean isOverCapacity() {
            return entries.size() > Math.max(0, setup.capacity() - 1);
        }
    }),
    KEEPS_ONE_AT_CAPACITY_ZERO(Rule.ZERO_CAPACITY, setup -> new SmallCache(setup) {
        @Override
        boolean isOverCapacity() {
            return entries.size() > Math.max(1, setup.capacity());
        }
    }),
    SERVES_AN_UNLISTED_VALUE_AT_CAPACITY_ZERO(Rule.ZERO_CAPACITY, setup -> new SmallCache(setup) {
        @Override
        ContractValue get(Long key) {
            return setup.capacity() == 0 ? new ContractValue(1, 1) : super.get(key);
        }
    }),
    TAKES_A_NEGATIVE_CAPACITY(Rule.ZERO_CAPACITY, setup -> new SmallCache(setup) {
        @Override
        boolean refusesNegativeCapacity() {
            return false;
        }
    }),
    EVICTS_ONLY_ONE_FOR_WEIGHT(Rule.TOTAL_WEIGHT, setup -> new SmallCache(setup) {
        private boolean evicted;

        @Override
        void discardOldValue(Long key) {
            evicted = false;
            super.discardOldValue(key);
        }

        @Override
        Entry victim() {
            evicted = true;
            return super.victim();
        }

        @Override
        boolean isOverWeight() {
            return !evicted && super.isOverWeight();
        }
    }),
    A_REMOVE_FREES_NO_WEIGHT(Rule.TOTAL_WEIGHT, setup -> new SmallCache(setup) {
        private long leaked;

        @Override
        void remove(Long key) {
            leaked += find(key) == null ? 0 : find(key).value().weight();
            super.remove(key);
        }

        @Override
        long weight() {
            return super.weight() + leaked;
        }
    }),
    REPORTS_A_WRONG_WEIGHT(Rule.TOTAL_WEIGHT, setup -> new SmallCache(setup) {
        @Override
        CacheAdapter adapter() {
            return super.adapter().withTotalWeight(this::size);
        }
    }),
    EXPIRED_ENTRIES_OVERRUN_THE_WEIGHT(Rule.TOTAL_WEIGHT, setup -> new SmallCache(setup) {
        @Override
        boolean isOverWeight() {
            return entries.stream()
                            .filter(entry -> !isExpired(entry))
                            .mapToLong(entry -> entry.value().weight())
                            .sum()
                    > maxWeight();
        }
    }),
    A_REPLACEMENT_COUNTS_BOTH_WEIGHTS(Rule.REPLACEMENT_WEIGHT, setup -> new SmallCache(setup) {
        private long leaked;

        @Override
        void discardOldValue(Long key) {
            leaked += find(key) == null ? 0 : find(key).value().weight();
            super.discardOldValue(key);
        }

        @Override
        long weight() {
            return entries.isEmpty() ? 0 : super.weight() + leaked;
        }
    }),
    AN_OVERSIZED_ENTRY_EMPTIES_THE_CACHE(Rule.OVERSIZED_REFUSED, setup -> new SmallCache(setup) {
        @Override
        boolean isOversized(ContractValue value) {
            return false;
        }
    }),
    AN_OVERSIZED_ENTRY_LEAVES_THE_OLD_VALUE(Rule.OVERSIZED_REFUSED, setup -> new SmallCache(setup) {
        @Override
        void put(Long key, ContractValue value) {
            if (!isOversized(value)) {
                super.put(key, value);
            }
        }
    }),
    REFUSES_AN_ENTRY_THAT_JUST_FITS(Rule.TOTAL_WEIGHT, setup -> new SmallCache(setup) {
        @Override
        boolean isOversized(ContractValue value) {
            return value.weight() >= maxWeight();
        }
    }),
    EXPIRES_A_NANOSECOND_LATE(Rule.EXPIRY, setup -> new SmallCache(setup) {
        @Override
        long age(long since) {
            return super.age(since) - 1;
        }
    }),
    EXPIRES_A_NANOSECOND_EARLY(Rule.EXPIRY, setup -> new SmallCache(setup) {
        @Override
        long age(long since) {
            return super.age(since) + 1;
        }
    }),
    HIDES_ENTRIES_EARLY(Rule.EXPIRY, setup -> new SmallCache(setup) {
        @Override
        List<Long> keys() {
            entries.removeIf(entry -> age(entry.writtenAt()) > 0);
            return super.keys();
        }
    }),
    A_HIT_RENEWS_THE_WRITE_LIFETIME(Rule.EXPIRY, setup -> new SmallCache(setup) {
        @Override
        void promote(Entry entry) {
            put(entry.key(), entry.value());
        }
    }),
    A_HIT_DOES_NOT_RENEW_THE_ACCESS_LIFETIME(Rule.EXPIRY, setup -> new SmallCache(setup) {
        @Override
        void promote(Entry entry) {
            entries.remove(entry);
            entries.add(entry);
        }
    }),
    EVICTS_THE_LIVE_BEFORE_THE_EXPIRED(Rule.EXPIRY, setup -> new SmallCache(setup) {
        @Override
        Entry victim() {
            return entries.get(0);
        }
    }),
    KEEPS_ONE_RECENT_KEY_TOO_FEW(Rule.KEEPS_RECENT, setup -> new SmallCache(setup) {
        @Override
        int kept() {
            return setup.keepRecent().isPresent() ? Math.max(1, super.kept() - 1) : super.kept();
        }
    }),
    KEEPS_THE_LAST_WRITTEN_AND_NOT_THE_LAST_USED(Rule.KEEPS_RECENT, setup -> new SmallCache(setup) {
        @Override
        Entry liveVictim() {
            return setup.keepRecent().isEmpty()
                    ? super.liveVictim()
                    : Collections.min(
                            entries,
                            Comparator.comparingLong(entry -> entry.value().id()));
        }
    }),
    KEEP_RECENT_EVICTS_MORE_THAN_IT_NEEDS(Rule.KEEPS_RECENT, setup -> new SmallCache(setup) {
        @Override
        Entry liveVictim() {
            if (entries.size() > kept() + 1) {
                entries.remove(0);
            }
            return super.liveVictim();
        }
    }),
    A_HIT_RETURNS_NOTHING(Rule.RETURNS_STORED_VALUE, setup -> new SmallCache(setup) {
        @Override
        ContractValue get(Long key) {
            super.get(key);
            return null;
        }
    }),
    A_HIT_RETURNS_ANOTHER_KEYS_VALUE(Rule.RETURNS_STORED_VALUE, setup -> new SmallCache(setup) {
        @Override
        ContractValue get(Long key) {
            return super.get(key) == null ? null : entries.get(0).value();
        }
    }),
    A_REMOVE_DOES_NOTHING(Rule.REMOVAL, setup -> new SmallCache(setup) {
        @Override
        void remove(Long key) {}
    }),
    A_CLEAR_DOES_NOTHING(Rule.REMOVAL, setup -> new SmallCache(setup) {
        @Override
        void clear() {}
    }),
    THE_SIZE_IS_TOO_SMALL(Rule.ORDER_MATCHES_SIZE, setup -> new SmallCache(setup) {
        @Override
        int size() {
            return Math.min(1, super.size());
        }
    }),
    THE_SIZE_IS_TOO_LARGE(Rule.SIZE_WITHIN_CAPACITY, setup -> new SmallCache(setup) {
        @Override
        int size() {
            return super.size() * 2;
        }
    }),
    A_LOOK_REORDERS(Rule.LOOKING_CHANGES_NOTHING, setup -> new SmallCache(setup) {
        @Override
        List<Long> keys() {
            List<Long> keys = super.keys();
            Collections.reverse(entries);
            return keys;
        }
    }),
    A_WRITE_OVERTAKES_BUFFERED_HITS(Rule.LOOKING_CHANGES_NOTHING, setup -> new SmallCache(setup) {
        private final List<Entry> hits = new ArrayList<>();

        @Override
        void promote(Entry entry) {
            hits.add(entry);
        }

        @Override
        List<Long> keys() {
            hits.stream().filter(entries::contains).forEach(super::promote);
            hits.clear();
            return super.keys();
        }
    }),
    A_MISS_THROWS(Rule.NO_EXCEPTION, setup -> new SmallCache(setup) {
        @Override
        void missed() {
            throw new IllegalStateException("no such key");
        }
    }),
    FORGETS_TO_PROMOTE_ONCE_IT_HAS_GROWN(Rule.HIT_PROMOTES, setup -> new SmallCache(setup) {
        @Override
        void promote(Entry entry) {
            if (entries.size() < 9) {
                super.promote(entry);
            }
        }
    });

    final Rule rule;
    private final Function<CacheSetup, SmallCache> factory;

    BrokenCache(Rule rule, Function<CacheSetup, SmallCache> factory) {
        this.rule = rule;
        this.factory = factory;
    }

    LruContract contract() {
        return SmallCache.contractFor(factory);
    }
}
