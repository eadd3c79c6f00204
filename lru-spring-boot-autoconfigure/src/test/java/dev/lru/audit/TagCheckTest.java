package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;

class TagCheckTest extends AuditTestBase {

    record Product(long id, String code) {}

    static class Reads {
        @Cacheable("products")
        @CacheTags({"'product:' + #id", "#id > 9 ? 'new' : null"})
        public Product one(long id) {
            return null;
        }

        @Cacheable("lists")
        @CacheTags({"#result.![ 'code:' + code ]", "{'lists', 'shop' + ':' + #shop}"})
        public List<Product> all(String shop) {
            return null;
        }

        @Cacheable("baskets")
        @CacheTags("'basket:' + #ids")
        public String basket(List<Long> ids) {
            return null;
        }
    }

    static class RightWrites {
        @EvictTags({"'product:' + #product.id", "'code:' + #product.code", "'product:7'", "'new'", "'shop:main'"})
        public void save(Product product) {}

        @EvictTags({
            "#ids.![ 'product:' + #this ]",
            "'basket:' + #ids",
            "#tag",
            "#tags",
            "#tag ?: 'lists'",
            "@names.of(#ids)"
        })
        public void many(List<Long> ids, String tag, Set<String> tags) {}

        @CacheEvict("products")
        @EvictTags("'product:' + #ids")
        public void each(@EachKey List<Long> ids) {}
    }

    static class WrongWrites {
        @EvictTags("'products:' + #id")
        public void plural(long id) {}

        @EvictTags("'product' + #id")
        public void noColon(long id) {}

        @EvictTags("#id")
        public void bare(long id) {}

        @EvictTags({"'lists'", "'list'"})
        public void constant() {}

        @EvictTags("#ids.![ 'codes:' + #this ]")
        public void projected(List<Long> ids) {}

        @EvictTags("'product:' + #ids")
        public void joined(List<Long> ids) {}

        @Cacheable("pages")
        @CacheTags("'product:' + #result.![id]")
        public List<Product> page() {
            return null;
        }

        @EvictTags("'product:' + #id")
        public void right(long id) {}
    }

    @Test
    void tagsThatCanMatchAreAccepted() {
        assertSilent(runner.withBean(Reads.class).withBean(RightWrites.class));
    }

    @Test
    void tagsThatNeverMatchAreWarnings() {
        assertThat(warningOf(runner.withBean(Reads.class).withBean(WrongWrites.class)))
                .contains(
                        "plural(long): @EvictTags(\"'products:' + #id\") evicts 'products:<number>', which no @CacheTags can give",
                        "'lists', 'new', 'product:...', 'product:<number>', 'shop:...'.",
                        "noColon(long)",
                        "bare(long)",
                        "evicts 'list',",
                        "evicts 'codes:...'",
                        "joined(List): @EvictTags(\"'product:' + #ids\") joins a whole collection",
                        "page(): @CacheTags(\"'product:' + #result.![id]\") joins")
                .doesNotContain("evicts 'lists'", "right(long)");
    }

    @Test
    void anEvictWithNoTagsAtAllIsAWarning() {
        assertThat(warningOf(runner.withBean(RightWrites.class))).contains("Add @CacheTags");
    }
}
