package dev.lru.intercept.audit;

import dev.lru.cache.LruCacheManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.util.StringUtils;

/**
 * Audits the application's cache annotations once its singletons exist. It throws {@link CacheAuditException} for what
 * is certain to give wrong results, and logs the rest as one warning. The caches of other providers are left alone.
 */
public final class CacheAudit implements SmartInitializingSingleton {

    private static final Log LOG = LogFactory.getLog(CacheAudit.class);

    /** The per-cache settings. */
    public interface Settings {
        /**
         * Returns the configured names that match no cache in use, each with the cache that it seems to misspell, or
         * else the empty string.
         */
        Map<String, String> unused(Set<String> used);
    }

    private final ConfigurableListableBeanFactory beanFactory;

    private final Settings settings;

    public CacheAudit(ConfigurableListableBeanFactory beanFactory, Settings settings) {
        this.beanFactory = beanFactory;

        this.settings = settings;
    }

    @Override
    public void afterSingletonsInstantiated() {
        // There is none when AspectJ weaves the caching in, and then proxies set no limits.
        CacheInterceptor interceptor =
                beanFactory.getBeanProvider(CacheInterceptor.class).getIfUnique();
        CacheOperationSource source = interceptor == null ? null : interceptor.getCacheOperationSource();
        if (interceptor == null || source == null) {
            return;
        }
        BeanScan scan = new BeanScan(beanFactory, source);
        List<Finding> findings = checkAnnotations(scan, interceptor);
        findings.addAll(checkSettings(scan, interceptor));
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

    private List<Finding> checkAnnotations(BeanScan scan, CacheInterceptor interceptor) {
        List<Finding> findings = new ArrayList<>();
        CollisionCheck collisions = new CollisionCheck();
        boolean oursByDefault = defaultManager(interceptor) instanceof LruCacheManager;
        boolean simpleKeys = interceptor.getKeyGenerator().getClass() == SimpleKeyGenerator.class;
        for (CachedMethod cached : scan.methods()) {
            List<CacheOperation> operations = cached.operations().stream()
                    .filter(operation -> isOurs(operation, oursByDefault))
                    .toList();
            if (operations.isEmpty() || cached.bean().isKnownToHaveNoProxy()) {
                continue;
            }
            Finding unreachable = ReachCheck.check(cached);
            if (unreachable != null) {
                if (cached.annotated()) {
                    findings.add(unreachable);
                }
                continue;
            }
            for (CacheOperation operation : operations) {
                findings.addAll(ExpressionCheck.check(cached, operation));
                if (!CachedMethod.hasKey(operation)) {
                    continue;
                }
                if (StringUtils.hasText(operation.getKey())) {
                    findings.addAll(KeyTypeCheck.checkExpression(cached, operation.getKey()));
                } else if (simpleKeys && !StringUtils.hasText(operation.getKeyGenerator())) {
                    findings.addAll(KeyTypeCheck.checkDefaultKey(cached));
                    if (operation instanceof CacheableOperation cacheable) {
                        collisions.add(cached, cacheable);
                    }
                }
            }
        }
        findings.addAll(collisions.findings());
        return findings;
    }

    /** Null when the application's own resolver chooses the caches. */
    private @Nullable CacheManager defaultManager(CacheInterceptor interceptor) {
        CacheResolver resolver = interceptor.getCacheResolver();
        if (resolver == null) {
            return beanFactory.getBeanProvider(CacheManager.class).getIfUnique();
        }
        return resolver.getClass() == SimpleCacheResolver.class
                ? ((SimpleCacheResolver) resolver).getCacheManager()
                : null;
    }

    private boolean isOurs(CacheOperation operation, boolean oursByDefault) {
        if (StringUtils.hasText(operation.getCacheResolver())) {
            return false;
        }
        String name = operation.getCacheManager();
        return StringUtils.hasText(name)
                ? beanFactory.containsBean(name) && beanFactory.getType(name, false) == LruCacheManager.class
                : oursByDefault;
    }

    private List<Finding> checkSettings(BeanScan scan, CacheInterceptor interceptor) {
        Set<String> used = new TreeSet<>();
        for (String name : beanFactory.getBeanNamesForType(LruCacheManager.class, false, false)) {
            if (beanFactory.getSingleton(name) instanceof LruCacheManager manager) {
                used.addAll(manager.getCacheNames());
            }
        }
        boolean resolverChooses = defaultManager(interceptor) == null;
        for (CachedMethod cached : scan.methods()) {
            for (CacheOperation operation : cached.operations()) {
                used.addAll(operation.getCacheNames());
                resolverChooses |= StringUtils.hasText(operation.getCacheResolver());
            }
        }
        Map<String, String> unused = settings.unused(used);
        // Code can ask for a cache by any name later on. Then only a near miss is suspect.
        boolean allNamesKnown = unused.isEmpty() || !(resolverChooses || scan.holdsCacheManager());
        List<Finding> findings = new ArrayList<>();
        unused.forEach((name, meant) -> {
            if (allNamesKnown || !meant.isEmpty()) {
                findings.add(Finding.warning(
                        name.matches("[\\w-]+") ? "lru.caches." + name : "lru.caches[" + name + "]",
                        "no cache annotation uses a cache of that name.",
                        meant.isEmpty()
                                ? "Correct the name, or remove these settings."
                                : "Did you mean \"" + meant + "\"?"));
            }
        });
        return findings;
    }
}
