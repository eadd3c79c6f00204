package dev.lru.core.internal.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnTest {

    /** A column of any type, as one of ints. */
    private record View(Column<?> column, IntUnaryOperator get, BiConsumer<Integer, Integer> set) {

        long length() {
            return Stream.of(column.pages())
                    .filter(Objects::nonNull)
                    .mapToLong(Array::getLength)
                    .sum();
        }

        @Override
        public String toString() {
            return column.getClass().getSimpleName();
        }
    }

    static Stream<View> columns() {
        IntColumn ints = new IntColumn();
        LongColumn longs = new LongColumn();
        ObjectColumn objects = new ObjectColumn();
        return Stream.of(
                new View(ints, ints::get, ints::set),
                new View(longs, at -> (int) (longs.get(at) >> 32), (at, value) -> longs.set(at, (long) value << 32)),
                new View(objects, at -> objects.get(at) instanceof Integer value ? value : 0, objects::set));
    }

    @ParameterizedTest
    @MethodSource("columns")
    void readsWhatWasWrittenAndZeroElsewhereThroughEveryTruncation(View view) {
        Random random = new Random(2);
        TreeMap<Integer, Integer> model = new TreeMap<>();
        for (int round = 0; round < 60; round++) {
            int length = random.nextBoolean()
                    ? 1 + random.nextInt(200)
                    : random.nextInt(1, 9) * Column.PAGE / 2 + random.nextInt(-2, 3);
            // As its users do, since what lies beyond may keep its value.
            model.tailMap(length).keySet().forEach(at -> view.set().accept(at, 0));
            model.tailMap(length).clear();
            view.column().truncate(length);

            for (int step = 0; step < 100; step++) {
                int at = step == 0 ? length - 1 : random.nextInt(length);
                assertThat(view.get().applyAsInt(at)).isEqualTo(model.getOrDefault(at, 0));
                model.put(at, random.nextInt());
                view.set().accept(at, model.get(at));
            }
            assertThat(model)
                    .allSatisfy(
                            (at, value) -> assertThat(view.get().applyAsInt(at)).isEqualTo(value));
        }
        assertThat(view.get().applyAsInt(Integer.MAX_VALUE)).isZero();
    }

    @ParameterizedTest
    @MethodSource("columns")
    void holdsOnlyThePagesThatAreWrittenAndGivesThemBack(View view) {
        view.set().accept(3, 1);
        view.set().accept(10 * Column.PAGE, 1);
        assertThat(view.length()).isLessThan(Column.PAGE + 20);

        view.set().accept(Column.PAGE - 1, 1);
        view.column().truncate(4);

        assertThat(view.length()).isLessThan(20);
        assertThat(view.get().applyAsInt(3)).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, Column.PAGE, Column.PAGE + 1, 3 * Column.PAGE})
    void theUncheckedAccessorsSeeTheSameCellsBeforeAndAfterATruncation(int length) {
        IntColumn ints = new IntColumn();
        ObjectColumn objects = new ObjectColumn();
        for (int at = 0; at < length; at++) {
            ints.set(at, at);
            objects.set(at, at);
        }

        for (int last : new int[] {length - 1, 0}) {
            ints.truncate(last + 1);
            objects.truncate(last + 1);
            assertThat(List.of(ints.at(last), objects.at(last))).containsExactly(last, last);
            ints.replace(last, -1);
            objects.replace(last, -1);
            assertThat(List.of(ints.get(last), objects.get(last))).containsExactly(-1, -1);
        }
    }

    @Test
    void aCopyKeepsItsContentWhenTheOriginalChanges() {
        IntColumn original = new IntColumn();
        IntColumn copy = new IntColumn();
        original.set(1, 10);
        original.set(2 * Column.PAGE, 20);

        original.copyTo(copy);
        original.set(1, 11);
        original.truncate(2);

        assertThat(Stream.of(1, Column.PAGE, 2 * Column.PAGE).map(copy::get)).containsExactly(10, 0, 20);
    }
}
