package dev.lru.benchmarks;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.cache.annotation.Cacheable;

/** Methods with tags, a derived value and bulk loads, and one whose load the caller supplies. */
public class Features {

    static final String TAGGED = "tagged";
    static final String SUPPLIED = "supplied";

    private final Catalogue catalogue;

    Features(Catalogue catalogue) {
        this.catalogue = catalogue;
    }

    static String tag(long group) {
        return "group:" + group;
    }

    static Map<Object, Object> loadAll(Collection<?> keys) {
        return keys.stream().collect(Collectors.toMap(key -> key, key -> Catalogue.load()));
    }

    /** Spreads the ids over this many tags. */
    @Cacheable(cacheNames = TAGGED, key = "#id")
    @CacheTags("'group:' + #id % #groups")
    public String tagged(Long id, int groups) {
        return Catalogue.load();
    }

    @Cacheable("derived")
    public String derived(Long id) {
        Catalogue.load();
        return catalogue.oneArgument(id);
    }

    @Cacheable("eachKey")
    public Map<Object, Object> eachKey(@EachKey Collection<Object> keys) {
        return loadAll(keys);
    }

    @Cacheable(cacheNames = SUPPLIED, key = "#id")
    public String supplied(Long id, Runnable load) {
        load.run();
        return Catalogue.load();
    }

    @Cacheable(cacheNames = SUPPLIED, key = "#id", sync = true)
    public String suppliedSync(Long id, Runnable load) {
        load.run();
        return Catalogue.load();
    }
}
