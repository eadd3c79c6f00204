package dev.lru.core;

import static dev.lru.core.internal.CheckedCaches.checked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.internal.CheckedCaches;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(CheckedCaches.class)
class LruRemovalListenerTest {

    private final List<String> heard = new ArrayList<>();
    private Lru<Integer, String> lru;

    private LruBuilder<Integer, String> listening(RemovalListener<Integer, String> first) {
        return Lru.<Integer, String>builder()
                .removalListener(first)
                .removalListener((key, value, cause) -> heard.add(key + " " + value + " " + cause));
    }

    @Test
    void oneThatThrowsHarmsNeitherTheWriteNorTheNextListener() {
        lru = checked(listening((key, value, cause) -> {
                    throw new AssertionError("thrown on purpose by a test");
                })
                .capacity(1)
                .build());
        lru.put(1, "a");
        lru.put(2, "b");
        assertThat(heard).containsExactly("1 a CAPACITY");
        assertThat(lru.oldestFirst()).containsExactly(2);
    }

    @Test
    void aLongCascadeOfRemovalsDoesNotOverflowTheStack() {
        lru = checked(listening((key, value, cause) -> lru.remove(key + 1))
                .capacity(50_000)
                .build());
        for (int key = 0; key < 50_000; key++) {
            lru.put(key, "v");
        }
        lru.remove(0);
        assertThat(heard).hasSize(50_000).startsWith("0 v EXPLICIT", "1 v EXPLICIT");
        assertThat(lru.size()).isZero();
    }

    @Test
    void aValueWrittenOverItselfIsNotReleased() {
        lru = checked(listening((key, value, cause) -> {}).build());
        lru.put(1, "a");
        lru.put(1, "a");
        assertThat(heard).isEmpty();
        lru.put(1, "b");
        assertThat(heard).containsExactly("1 a REPLACED");
    }
}
