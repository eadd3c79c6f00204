package dev.lru.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.codec.SampleValues.Product;
import dev.lru.freshness.Copier;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValueCopierTest {

    private final Copier copier = ValueCopier.of("products");

    @Test
    void aCopyOfEveryShapeIsEqual() {
        for (Object value : SampleValues.all()) {
            assertThat(copier.copyOut(copier.copyInOrThrow(value))).isEqualTo(value);
        }
    }

    @Test
    void aCopySharesOnlyWhatIsImmutable() {
        Product product = SampleValues.product();

        Product copy = (Product) copier.copyIn(product);

        assertThat(copy.tags()).isNotSameAs(product.tags());
        assertThat(copy.author().get()).isNotSameAs(product.author().get());
        assertThat(copy.name()).isSameAs(product.name());
        assertThat(copy.price()).isSameAs(product.price());
        assertThat(List.of("a", 1000L, LocalDate.EPOCH, DayOfWeek.MONDAY))
                .allMatch(value -> copier.copyOut(value) == value);
    }

    @Test
    void aCopyMayBeLargerThanASharedValue() {
        byte[] large = new byte[ValueCodec.MAX_BYTES + 1];

        assertThat((byte[]) copier.copyIn(large)).isNotSameAs(large).hasSameSizeAs(large);
    }
}
