package dev.lru.actuate;

import dev.lru.budget.MemoryBudget;
import dev.lru.budget.Share;
import dev.lru.cache.LruCache;
import dev.lru.core.Lru;
import dev.lru.core.inspect.Inspection;
import dev.lru.diagnostics.Bound;
import dev.lru.diagnostics.CacheDiagnostics;
import dev.lru.diagnostics.KeyText;
import dev.lru.diagnostics.Recording;
import dev.lru.diagnostics.RemovalCount;
import dev.lru.verify.CacheChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One cache, with what an operator can do to it. */
record ManagedCache(String managerName, LruCache cache, CacheDiagnostics diagnostics, MemoryBudget budget) {

    Lru<Object, Object> lru() {
        return cache.getNativeCache();
    }

    Inspection inspection() {
        return Inspection.of(lru());
    }

    Bound bound() {
        return diagnostics.bound();
    }

    Optional<Share> share() {
        return budget.shareOf(lru());
    }

    /** Makes every change that is given, or none if one of them is wrong. */
    void change(
            @Nullable String capacity,
            @Nullable String maxWeight,
            @Nullable String resetCounts,
            @Nullable String record) {
        Optional<Integer> entries = Arguments.wholeNumber("capacity", capacity, Integer.MAX_VALUE);
        Optional<Long> bytes = Arguments.bytes("maxWeight", maxWeight);
        boolean reset = Arguments.flag("resetCounts", resetCounts);
        Optional<Integer> operations = Arguments.wholeNumber("record", record, Recording.MAX_OPERATIONS);
        if (entries.isEmpty() && bytes.isEmpty() && !reset && operations.isEmpty()) {
            throw RefusedRequestException.badRequest(
                    "Nothing to change. Give capacity, maxWeight, resetCounts or record");
        }
        if (bytes.isPresent() && !bound().limitsWeight()) {
            throw RefusedRequestException.badRequest("Cache '" + cache.getName()
                    + "' has not weighed its entries, so maxWeight cannot change. Start it with a max-weight setting");
        }
        entries.ifPresent(lru()::resize);
        bytes.ifPresent(lru()::resizeWeight);
        if (reset) {
            lru().resetStats();
            CacheChecks.resetCountsOf(cache);
        }
        operations.ifPresent(diagnostics::record);
    }

    /** Returns how many entries went on this instance, as {@link #clear} does. */
    long evict(String keyText) {
        // A key that is absent here may still be loading, or held by another instance.
        List<Object> held = heldKeys(keyText);
        return RemovalCount.of(() -> (held.isEmpty() ? simpleKeys(keyText) : held).forEach(cache::evict));
    }

    long clear() {
        return RemovalCount.of(cache::clear);
    }

    String recordedOperations() {
        return diagnostics
                .recording()
                .orElseThrow(() -> RefusedRequestException.notFound(
                        "Cache '" + cache.getName() + "' has no recording. Start one with record"))
                .text();
    }

    /** The keys in the cache that read as this text. Only a string or a number is found without a search. */
    List<Object> heldKeys(String text) {
        List<Object> held = simpleKeys(text).stream()
                .filter(key -> inspection().contains(key))
                .toList();
        return !held.isEmpty()
                ? held
                : lru().oldestFirst().stream()
                        .filter(key -> KeyText.of(key).equals(text))
                        .toList();
    }

    private static List<Object> simpleKeys(String text) {
        List<Object> keys = new ArrayList<>(List.of(text));
        if (text.matches("0|-?[1-9]\\d{0,17}")) {
            long number = Long.parseLong(text);
            keys.add(number);
            if (number == (int) number) {
                keys.add((int) number);
            }
        }
        return keys;
    }
}
