package dev.lru.sample.cover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.sample.RunningSample;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.IntSummaryStatistics;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.http.MediaType;

class CoverCachingTest extends RunningSample {

    private Lru<Object, Object> covers;

    @BeforeEach
    void forgetTheCovers(@Autowired LruCacheManager caches) {
        covers = caches.getCache("covers").getNativeCache();
        covers.clear();
        covers.resetStats();
    }

    @Test
    void theSecondRequestForACoverIsAHit() throws IOException {
        byte[] image = cover(7);

        assertThat(cover(7)).isEqualTo(image);
        assertThat(ImageIO.read(new ByteArrayInputStream(image)).getWidth()).isGreaterThanOrEqualTo(120);
        assertThat(covers.stats().misses()).isOne();
        assertThat(covers.stats().hits()).isOne();
    }

    @Test
    void coversOfMixedSizesStayUnderTheByteBound(@Autowired CoverClient client) {
        long configured = covers.maxWeight();
        assertThat(configured).isEqualTo(1024 * 1024);
        long bound = 100 * 1024;
        covers.resizeWeight(bound);
        IntSummaryStatistics sizes = new IntSummaryStatistics();
        try {
            for (long id = 1; sizes.getSum() < 3 * bound; id++) {
                sizes.accept(client.find(id).orElseThrow().image().length);
                assertThat(imageBytesHeld()).isLessThanOrEqualTo(bound);
            }
        } finally {
            covers.resizeWeight(configured);
        }

        assertThat(sizes.getMax()).isGreaterThan(5 * sizes.getMin());
        assertThat(imageBytesHeld()).isGreaterThan(bound / 2);
    }

    @Test
    void anUnknownBookHasNoCover() {
        get("/api/books/5001/cover").expectStatus().isNotFound();
    }

    private long imageBytesHeld() {
        return covers.oldestFirst().stream()
                .mapToLong(key -> ((Cover) covers.peek(key)).image().length)
                .sum();
    }

    private byte[] cover(long id) {
        return get("/api/books/" + id + "/cover")
                .expectHeader()
                .contentType(MediaType.IMAGE_PNG)
                .returnResult(byte[].class)
                .getResponseBody();
    }
}
