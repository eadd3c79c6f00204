package dev.lru.benchmarks.storefront;

import dev.lru.annotation.CacheTags;
import dev.lru.benchmarks.storefront.Item.Detail;
import dev.lru.benchmarks.storefront.Item.Summary;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.Cacheable;

/** The shop's reads. Each makes one query. */
class Pages {

    static final String DETAILS = "details";
    static final String LISTS = "lists";
    static final String SEARCHES = "searches";

    /** Shared by all instances, and kept over their restarts. */
    record Queries(LongAdder details, LongAdder lists, LongAdder searches) {
        Queries() {
            this(new LongAdder(), new LongAdder(), new LongAdder());
        }
    }

    @Autowired
    private Items items;

    @Autowired
    private Queries queries;

    @Cacheable(DETAILS)
    public Detail detail(long id) {
        queries.details().increment();
        return items.findById(id).orElseThrow().detail();
    }

    @Cacheable(LISTS)
    public List<Summary> list(long category) {
        queries.lists().increment();
        return summaries(items.findByCategoryIdOrderByName(category));
    }

    @Cacheable(SEARCHES)
    public List<Summary> search(String text) {
        queries.searches().increment();
        return summaries(items.findTop20ByNameStartingWithOrderByName(text));
    }

    private static List<Summary> summaries(List<Item> found) {
        return found.stream().map(Item::summary).toList();
    }

    static class Tagged extends Pages {

        @Override
        @Cacheable(DETAILS)
        @CacheTags("'item:' + #id")
        public Detail detail(long id) {
            return super.detail(id);
        }

        @Override
        @Cacheable(LISTS)
        @CacheTags({"'category:' + #category", "#result.!['item:' + id]"})
        public List<Summary> list(long category) {
            return super.list(category);
        }

        /** A new name may match any text. */
        @Override
        @Cacheable(SEARCHES)
        @CacheTags({"'names'", "#result.!['item:' + id]"})
        public List<Summary> search(String text) {
            return super.search(text);
        }
    }
}
