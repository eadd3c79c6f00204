package dev.lru.actuate;

import dev.lru.budget.MemoryBudget;
import java.util.LinkedHashMap;
import java.util.Map;

/** The budget as a whole, as the endpoint's {@code memory} member. */
record MemorySection(MemoryBudget budget) implements LruEndpointSection {

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public Map<String, Object> describe() {
        Map<String, Object> state = new LinkedHashMap<>();
        state.put("mode", budget.isShared() ? "shared" : "ceiling");
        state.put("budget", budget.bytes());
        state.put("used", budget.used());
        return state;
    }
}
