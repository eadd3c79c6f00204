package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HashIndexTest {

    private record Held(int hash, int slot) {}

    enum Hashing {
        /** Enough to divide the index into segments, and to fill those beyond their small size. */
        SPREAD(80_000, Random::nextInt),
        FEW_VALUES(500, random -> random.nextInt(20) * 0x9E3779B9),
        /** Every run of cells wraps around the end. */
        AT_THE_END(500, random -> Integer.MAX_VALUE - random.nextInt(50_000_000));

        final int most;
        final ToIntFunction<Random> next;

        Hashing(int most, ToIntFunction<Random> next) {
            this.most = most;
            this.next = next;
        }
    }

    private final HashIndex index = new HashIndex();

    private boolean contains(Held held) {
        return index.find(held.hash(), held, (slot, wanted) -> slot == wanted.slot()) == held.slot();
    }

    @ParameterizedTest
    @EnumSource
    void findsExactlyWhatItHoldsWhileItGrowsAndShrinks(Hashing hashing) {
        Random random = new Random(1);
        List<Held> model = new ArrayList<>();
        int slots = 0;
        for (int target : new int[] {hashing.most, hashing.most / 100, hashing.most / 3, 0}) {
            while (model.size() != target) {
                int choice = random.nextInt(10);
                if (model.isEmpty() || choice < (model.size() < target ? 8 : 1)) {
                    Held added = new Held(hashing.next.applyAsInt(random), ++slots);
                    index.add(added.hash(), added.slot());
                    model.add(added);
                    continue;
                }
                int at = random.nextInt(model.size());
                Held old = model.get(at);
                if (choice == 9) {
                    index.move(old.hash(), old.slot(), ++slots);
                    model.set(at, new Held(old.hash(), slots));
                } else {
                    index.remove(old.hash(), old.slot());
                    model.set(at, model.get(model.size() - 1));
                    model.remove(model.size() - 1);
                }
                if (contains(old)) {
                    throw new AssertionError(old + " is still found");
                }
            }
            assertThat(index.size()).isEqualTo(target);
            assertThat(model.stream().filter(held -> !contains(held))).isEmpty();
        }
    }

    @Test
    void aHashIsCrowdedFromItsEighthSlot() {
        for (int slot = 1; slot <= 8; slot++) {
            assertThat(index.addUnlessCrowded(42, slot)).isTrue();
        }

        assertThat(index.addUnlessCrowded(42, 9)).isFalse();
        assertThat(index.size()).isEqualTo(8);
        assertThat(index.addUnlessCrowded(43, 9)).isTrue();
    }

    @Test
    void removingWhatItNeverHeldFailsAndChangesNothing() {
        index.add(42, 1);

        assertThatIllegalStateException().isThrownBy(() -> index.remove(42, 2));

        assertThat(contains(new Held(42, 1))).isTrue();
        assertThat(index.size()).isOne();
    }
}
