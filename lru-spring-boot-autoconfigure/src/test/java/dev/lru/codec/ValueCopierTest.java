package dev.lru.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.codec.SampleValues.Author;
import dev.lru.codec.SampleValues.Product;
import dev.lru.freshness.Copier;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ValueCopierTest extends RoundTrips {

    private final Copier copier = ValueCopier.of("products");

    @Override
    Object thereAndBack(Object value) {
        return copier.copyOut(copier.copyInOrThrow(value));
    }

    @Override
    Class<? extends RuntimeException> refusal() {
        return IllegalArgumentException.class;
    }

    @Test
    void noMutablePartOfAnyShapeIsShared() {
        for (Object value : SampleValues.all()) {
            Set<Object> shared = mutablePartsOf(value);
            shared.retainAll(mutablePartsOf(roundTrip(value)));

            assertThat(shared).as("of %s", value).isEmpty();
        }
    }

    /** As far as collections and maps show them. */
    private static Set<Object> mutablePartsOf(Object value) {
        Set<Object> found = Collections.newSetFromMap(new IdentityHashMap<>());
        if (value instanceof Author || value instanceof Date || value instanceof Calendar || value instanceof BitSet) {
            found.add(value);
        } else if (value instanceof Map<?, ?> map) {
            found.addAll(mutablePartsOf(map.values()));
        } else if (value instanceof Iterable<?> elements) {
            elements.forEach(element -> found.addAll(mutablePartsOf(element)));
        }
        return found;
    }

    @Test
    void aCopySharesOnlyWhatIsImmutable() {
        Product product = SampleValues.product();

        Product copy = (Product) copier.copyIn(product);

        assertThat(copy.tags()).isNotSameAs(product.tags());
        assertThat(copy.author().get()).isNotSameAs(product.author().get());
        assertThat(copy.name()).isSameAs(product.name());
        assertThat(copy.price()).isSameAs(product.price());
        assertThat(List.of("a", 1000L, LocalDate.EPOCH, DayOfWeek.MONDAY, new SampleValues.Masked("s")))
                .allMatch(value -> copier.copyOut(value) == value);
    }

    @Test
    void aCopyMayBeLargerThanASharedValue() {
        byte[] large = new byte[ValueCodec.MAX_BYTES + 1];

        assertThat((byte[]) copier.copyIn(large)).isNotSameAs(large).hasSameSizeAs(large);
    }
}
