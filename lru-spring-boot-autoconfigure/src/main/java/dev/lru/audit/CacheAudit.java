package dev.lru.audit;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.freshness.CacheView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleKeyGenerator;

/**
 * Reads the application's cache annotations once its singletons exist. It creates the caches that they name, throws
 * {@link CacheAuditException} for what is certain to give wrong results, and logs the rest as one warning.
 */
public final class CacheAudit implements SmartInitializingSingleton {

    private static final Log LOG = LogFactory.getLog(CacheAudit.class);

    /**
     * The settings that the audit obeys or checks.
     *
     * @param enabled false to check only that this library's annotations are on its own caches
     * @param ignored the ids of findings to leave out
     * @param unusedNames given the caches in use, returns the configured names that match none of them, each with the
     *     cache that it seems to misspell, or else the empty string. Null if no cache has settings of its own.
     */
    public record Options(
            boolean enabled,
            Supplier<Collection<String>> ignored,
            @Nullable Function<Set<String>, Map<String, String>> unusedNames) {}

    private final ConfigurableListableBeanFactory beanFactory;
    private final Options options;
    private final Supplier<Collection<LruCacheManager>> managers;

    /** @param managers gives the managers of ours that have been made, whether or not they are beans */
    public CacheAudit(
            ConfigurableListableBeanFactory beanFactory,
            Options options,
            Supplier<Collection<LruCacheManager>> managers) {
        this.beanFactory = beanFactory;
        this.options = options;
        this.managers = managers;
    }

    @Override
    public void afterSingletonsInstantiated() {
        CacheAspectSupport aspect =
                beanFactory.getBeanProvider(CacheAspectSupport.class).getIfUnique();
        CacheOperationSource source = aspect == null ? null : aspect.getCacheOperationSource();
        if (aspect == null || source == null) {
            return;
        }
        BeanScan scan = new BeanScan(beanFactory, source);
        CacheLookup lookup = new CacheLookup(beanFactory, aspect);

        boolean anyIsOurs = !createCaches(scan, lookup).isEmpty()
                || !managers.get().isEmpty()
                || beanFactory.getBeanNamesForType(LruCacheManager.class, true, false).length > 0;
        List<Finding> findings = ProviderCheck.check(scan.methods(), lookup, aspect, anyIsOurs);
        // When AspectJ weaves the caching in, proxies set no limits, and beans are not all that is cached.
        if (options.enabled() && aspect instanceof CacheInterceptor) {
            boolean simpleKeys = aspect.getKeyGenerator().getClass() == SimpleKeyGenerator.class;
            findings.addAll(checkAnnotations(scan, lookup, simpleKeys));
            if (anyIsOurs && options.unusedNames() != null) {
                findings.addAll(SettingsCheck.check(scan, lookup, managers.get(), options.unusedNames()));
            }
        }
        if (!findings.isEmpty()) {
            findings.removeIf(finding -> finding.isIgnoredBy(options.ignored().get()));
            report(findings);
        }
    }

    /** Creates each cache of ours that an annotation names, so that it can be seen before its first use. */
    static Set<CacheView> createCaches(BeanScan scan, CacheLookup lookup) {
        Set<CacheView> ours = new HashSet<>();
        for (CachedMethod cached : scan.methods()) {
            for (CacheOperation operation : cached.operations()) {
                for (String name : operation.getCacheNames()) {
                    mark(lookup.find(operation, name), operation instanceof CacheableOperation, ours);
                }
            }
        }
        for (String name : scan.jcacheNames()) {
            mark(lookup.find(lookup.defaultManager(), name), true, ours);
        }
        return ours;
    }

    private static void mark(CacheLookup.Found found, boolean loads, Set<CacheView> ours) {
        CacheView cache = found.lru() == null ? null : CacheView.of(found.lru());
        if (cache != null) {
            cache.markAnnotated(loads);
            ours.add(cache);
        }
    }

    private List<Finding> checkAnnotations(BeanScan scan, CacheLookup lookup, boolean simpleKeys) {
        List<Finding> findings = new ArrayList<>();
        List<CacheUse> everyUse = new ArrayList<>();
        List<CacheUse> checkedUses = new ArrayList<>();
        List<CachedMethod> intercepted = new ArrayList<>();
        for (CachedMethod cached : scan.methods()) {
            List<CacheUse> uses = usesOf(cached, lookup, simpleKeys);
            everyUse.addAll(uses);
            if (!mayBeOurs(cached, lookup) || cached.isKnownNotToCache()) {
                continue;
            }
            Finding unreachable =
                    cached.operations().isEmpty() && !cached.evictsTags() ? null : ReachCheck.check(cached);
            if (unreachable != null) {
                if (cached.annotated()) {
                    findings.add(unreachable);
                }
                continue;
            }
            findings.addAll(attempt(() -> checkMethod(cached, uses, lookup)));
            checkedUses.addAll(uses);
            if (!uses.isEmpty() || cached.evictsTags()) {
                intercepted.add(cached);
            }
        }
        ClassFiles classFiles = new ClassFiles();
        findings.addAll(attempt(() -> new CollisionCheck(classFiles).check(checkedUses)));
        findings.addAll(attempt(() -> new KeyMismatchCheck(scan, lookup, everyUse).check(checkedUses)));
        findings.addAll(attempt(() -> new TagCheck(scan).check(intercepted)));
        findings.addAll(attempt(() -> SelfCallCheck.check(intercepted, classFiles)));
        return findings;
    }

    private List<Finding> checkMethod(CachedMethod cached, List<CacheUse> uses, CacheLookup lookup) {
        List<Finding> findings = new ArrayList<>(NameCheck.check(cached, lookup));
        if (!cached.ownAnnotations().isEmpty()) {
            findings.addAll(OwnAnnotationCheck.check(cached));
            findings.addAll(LifetimeCheck.check(cached, beanFactory));
            findings.addAll(BulkCheck.check(cached));
        }
        for (CacheUse use : uses) {
            findings.addAll(ExpressionCheck.check(cached, use.operation()));
            findings.addAll(KeyEqualityCheck.check(use));
            // These read class files, whose failure must not cost the findings above.
            findings.addAll(attempt(() -> PagingCheck.check(use)));
            findings.addAll(attempt(() -> ValueCheck.check(use)));
        }
        return findings;
    }

    /** The checks reflect on keys and values, whose members may need a library that the application does without. */
    private static List<Finding> attempt(Supplier<List<Finding>> check) {
        try {
            return check.get();
        } catch (LinkageError | TypeNotPresentException | IllegalStateException | IllegalArgumentException e) {
            LOG.info("Skipped a check of the cache annotations, as a class cannot be inspected: " + e);
            return List.of();
        }
    }

    private static List<CacheUse> usesOf(CachedMethod cached, CacheLookup lookup, boolean simpleKeys) {
        List<CacheUse> uses = new ArrayList<>();
        for (CacheOperation operation : cached.operations()) {
            for (String name : operation.getCacheNames()) {
                Lru<?, ?> lru = lookup.find(operation, name).lru();
                if (lru != null && !CachedMethod.isNever(operation.getCondition())) {
                    uses.add(new CacheUse(cached, operation, name, lru, simpleKeys));
                }
            }
        }
        return uses;
    }

    /** Other providers' caches are left alone, and with caching off no annotation can do harm. */
    private static boolean mayBeOurs(CachedMethod cached, CacheLookup lookup) {
        if (!cached.ownAnnotations().isEmpty() && CacheLookup.ownerOf(lookup.defaultManager()) != Owner.NONE) {
            return true;
        }
        for (CacheOperation operation : cached.operations()) {
            if (CacheLookup.ownerOf(lookup.managerOf(operation)) == Owner.OURS) {
                return true;
            }
        }
        return lookup.firstCacheOf(cached, Owner.OURS) != null;
    }

    private static void report(List<Finding> findings) {
        List<Finding> doubtful =
                findings.stream().filter(finding -> !finding.certain()).toList();
        if (!doubtful.isEmpty()) {
            LOG.warn("Caching may not work as intended:" + Finding.list(doubtful));
        }
        if (doubtful.size() < findings.size()) {
            throw new CacheAuditException(
                    findings.stream().filter(Finding::certain).toList());
        }
    }
}
