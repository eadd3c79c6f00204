package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;

class PagingCheckTest extends AuditTestBase {

    static class Wrong {
        @Cacheable(cacheNames = "a", key = "#shop")
        public String whole(long shop, Pageable page) {
            return String.valueOf(page);
        }

        @Cacheable(cacheNames = "b", key = "#page.pageNumber")
        public Sort sorted(Pageable page) {
            return page.getSort();
        }

        @Cacheable(cacheNames = "c", key = "#page.getOffset()")
        public Object passedOn(Pageable page) {
            return List.of(page);
        }

        @Cacheable(cacheNames = "d", key = "#shop")
        public String order(String shop, Sort sort) {
            return shop + sort;
        }

        @Cacheable(cacheNames = "g", key = "{#shop, #size}")
        public String numbered(String shop, int page, int size) {
            return shop + page + size;
        }

        @Cacheable("e")
        public void search(Specification<String> filter, Pageable page) {}

        @Cacheable(cacheNames = "f", key = "{#shop, #test}")
        public void filtered(String shop, Predicate<String> test) {}
    }

    static class Right {
        @Cacheable("a")
        public Object byDefault(Pageable page) {
            return page;
        }

        @Cacheable(cacheNames = "b", key = "{#shop, #p1}")
        public Object whole(long shop, Pageable page) {
            return page;
        }

        @Cacheable(cacheNames = "c", key = "#page.offset + ':' + #page.pageSize + #page.sort")
        public Object inParts(Pageable page) {
            return page;
        }

        @Cacheable(cacheNames = "d", key = "{#page.pageNumber, #page.pageSize}")
        public long neverSorts(double weight, Pageable page) {
            return page.isPaged() ? page.getOffset() + page.getPageSize() : 0;
        }

        @Cacheable(
                cacheNames = "e",
                key = "#page?.pageSize",
                condition = "#page.pageNumber == 0 && #page.sort.unsorted")
        public Object firstOnly(Pageable page) {
            return page;
        }

        @Cacheable(cacheNames = "f", key = "#root.args[0].toString()")
        public Object byArguments(Sort sort) {
            return sort;
        }

        @Cacheable(cacheNames = "g", key = "#name")
        public Object named(String name, Specification<String> filter) {
            return filter;
        }

        @Cacheable(cacheNames = "h", key = "#shop + #p2", condition = "#page == 0")
        public Object firstByNumber(String shop, int page, Integer limit, long timeout) {
            return shop + page + limit + timeout;
        }

        @CacheEvict(cacheNames = "g", key = "#name")
        public Object evict(String name, Pageable page) {
            return page;
        }
    }

    @Test
    void aKeyThatLeavesOutWhatTheMethodUsesIsAWarning() {
        assertThat(warningOf(runner.withBean(Wrong.class)))
                .contains(
                        "whole(long, Pageable): key = \"#shop\" leaves out the Pageable,",
                        "#p1}",
                        "\"#page.pageNumber\" leaves out the sort of the Pageable",
                        "leaves out the pageSize and sort of the Pageable",
                        "leaves out the Sort,",
                        "leaves out the argument 'page',")
                .doesNotContain("'size'");
    }

    @Test
    void aLambdaInAKeyIsAWarning() {
        assertThat(warningOf(runner.withBean(Wrong.class)))
                .contains("Specification, which as a lambda has no equals", "Predicate, which as a lambda");
    }

    @Test
    void keysThatCoverWhatTheMethodUsesAreAccepted() {
        assertSilent(runner.withBean(Right.class));
    }
}
