package dev.lru.autoconfigure;

import dev.lru.budget.MemoryBudget;
import dev.lru.diagnostics.Diagnostics;
import java.util.Objects;
import org.springframework.util.unit.DataSize;

/** Reads {@code lru.memory}. A manager may be made before Boot can bind {@link LruProperties}. */
final class MemorySetting {

    private static final int CEILINGS_IN_HEAP = 4;

    private MemorySetting() {}

    static MemoryBudget budget(WrittenSettings settings, Diagnostics diagnostics) {
        long heap = Runtime.getRuntime().maxMemory();
        return settings.ofTheStarter().stream()
                .filter(line -> line.name().key().equals("memory"))
                .findFirst()
                .map(line -> MemoryBudget.shared(bytes(line, heap), diagnostics))
                .orElseGet(() -> MemoryBudget.ceiling(heap / CEILINGS_IN_HEAP, diagnostics));
    }

    private static long bytes(WrittenSettings.Line line, long heap) {
        ShareOrAmount memory = ShareOrAmount.valueOf(line.value().checkedFor(line.name()));
        long bytes = memory.share() != null
                ? (long) (memory.share() * (double) heap)
                : Objects.requireNonNull(memory.amount());
        if (bytes > heap) {
            throw line.value()
                    .rejected(
                            "is more than the whole heap of "
                                    + DataSize.ofBytes(heap).toMegabytes() + " MB",
                            "Write less, or a share of the heap, such as 30%, or raise -Xmx.");
        }
        return bytes;
    }
}
