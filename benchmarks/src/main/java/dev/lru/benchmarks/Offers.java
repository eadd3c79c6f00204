package dev.lru.benchmarks;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.springframework.cache.annotation.Cacheable;

/** Methods whose values have parts, so that copying or decoding them is work. */
public class Offers {

    static final String ONE = "offer";

    /** It is {@code Serializable} for the sake of {@code RedisCacheManager}. */
    record Offer(long id, String name, BigDecimal price, LocalDate until, List<String> tags) implements Serializable {
        Offer(long id) {
            this(
                    id,
                    "Offer " + id,
                    BigDecimal.valueOf(id, 2),
                    LocalDate.ofEpochDay(id),
                    new ArrayList<>(List.of("new", "sale")));
        }
    }

    @Cacheable(ONE)
    public Object small(Long id) {
        Catalogue.load();
        return new Offer(id);
    }
}
