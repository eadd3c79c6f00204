package dev.lru.benchmarks.storefront;

import static dev.lru.benchmarks.storefront.Pages.DETAILS;
import static dev.lru.benchmarks.storefront.Pages.LISTS;
import static dev.lru.benchmarks.storefront.Pages.SEARCHES;

import dev.lru.annotation.EvictTags;
import java.util.function.Consumer;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Caching;
import org.springframework.transaction.support.TransactionTemplate;

/** The shop's writes, with no evict. Each commits before it returns, so the subclasses' evicts follow the commit. */
class Edits {

    @Autowired
    private Items items;

    @Autowired
    private TransactionTemplate transaction;

    public void reprice(long id, int cents) {
        change(id, item -> item.cents = cents);
    }

    public void move(long id, long category) {
        change(id, item -> item.categoryId = category);
    }

    public void rename(long id, String name) {
        change(id, item -> item.name = name);
    }

    private void change(long id, Consumer<Item> change) {
        transaction.executeWithoutResult(
                status -> change.accept(items.findById(id).orElseThrow()));
    }

    static class ClearingAll extends Edits {

        @Override
        @CacheEvict(
                cacheNames = {DETAILS, LISTS, SEARCHES},
                allEntries = true)
        public void reprice(long id, int cents) {
            super.reprice(id, cents);
        }

        @Override
        @CacheEvict(
                cacheNames = {DETAILS, LISTS, SEARCHES},
                allEntries = true)
        public void move(long id, long category) {
            super.move(id, category);
        }

        @Override
        @CacheEvict(
                cacheNames = {DETAILS, LISTS, SEARCHES},
                allEntries = true)
        public void rename(long id, String name) {
            super.rename(id, name);
        }
    }

    /** Evicts the detail page by its key, and clears only the caches in which the key is not known. */
    static class ClearingLists extends Edits {

        @Override
        @Caching(
                evict = {
                    @CacheEvict(cacheNames = DETAILS, key = "#id"),
                    @CacheEvict(
                            cacheNames = {LISTS, SEARCHES},
                            allEntries = true)
                })
        public void reprice(long id, int cents) {
            super.reprice(id, cents);
        }

        @Override
        @Caching(
                evict = {
                    @CacheEvict(cacheNames = DETAILS, key = "#id"),
                    @CacheEvict(cacheNames = LISTS, allEntries = true)
                })
        public void move(long id, long category) {
            super.move(id, category);
        }

        @Override
        @Caching(
                evict = {
                    @CacheEvict(cacheNames = DETAILS, key = "#id"),
                    @CacheEvict(
                            cacheNames = {LISTS, SEARCHES},
                            allEntries = true)
                })
        public void rename(long id, String name) {
            super.rename(id, name);
        }
    }

    static class ByTags extends Edits {

        @Override
        @EvictTags("'item:' + #id")
        public void reprice(long id, int cents) {
            super.reprice(id, cents);
        }

        @Override
        @EvictTags({"'item:' + #id", "'category:' + #category"})
        public void move(long id, long category) {
            super.move(id, category);
        }

        @Override
        @EvictTags({"'item:' + #id", "'names'"})
        public void rename(long id, String name) {
            super.rename(id, name);
        }
    }
}
