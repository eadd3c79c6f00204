package dev.lru.test;

import dev.lru.autoconfigure.ManagerRegistry;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.verify.CacheChecks;
import dev.lru.verify.Verifier;
import java.util.List;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractTestExecutionListener;
import org.springframework.util.ClassUtils;

/** Empties the caches before each method of a test that has {@link AutoConfigureLru}, and fails it after a wrong hit. */
final class LruTestExecutionListener extends AbstractTestExecutionListener {

    // Spring begins the test's transaction at 4000, and a clear inside it would be rolled back.
    private static final int BEFORE_THE_TRANSACTION = 3900;

    private static final boolean TRANSACTIONS = ClassUtils.isPresent(
            "org.springframework.transaction.TransactionManager", LruTestExecutionListener.class.getClassLoader());

    @Override
    public int getOrder() {
        return BEFORE_THE_TRANSACTION;
    }

    @Override
    public void beforeTestMethod(TestContext test) {
        if (TestContextAnnotationUtils.hasAnnotation(test.getTestClass(), AutoConfigureLru.class)) {
            test.getApplicationContext()
                    .getBeanProvider(ManagerRegistry.class)
                    .forEach(managers -> managers.byName().values().forEach(LruTestExecutionListener::empty));
        }
        if (verifies(test) && TRANSACTIONS) {
            // Spring names the transaction after the test.
            test.getApplicationContext()
                    .getBean(Verifier.class)
                    .addTestTransaction(ClassUtils.getQualifiedMethodName(test.getTestMethod(), test.getTestClass()));
        }
    }

    @Override
    public void afterTestMethod(TestContext test) throws InterruptedException {
        if (verifies(test) && test.hasApplicationContext()) {
            List<String> findings =
                    test.getApplicationContext().getBean(Verifier.class).takeFindings();
            if (!findings.isEmpty()) {
                throw new AssertionError(String.join(System.lineSeparator(), findings));
            }
        }
    }

    private static boolean verifies(TestContext test) {
        AutoConfigureLru wanted =
                TestContextAnnotationUtils.findMergedAnnotation(test.getTestClass(), AutoConfigureLru.class);
        return wanted != null && wanted.verify();
    }

    private static void empty(LruCacheManager manager) {
        for (String name : manager.getCacheNames()) {
            LruCache cache = manager.findCache(name);
            if (cache != null) {
                cache.getNativeCache().clear();
                cache.getNativeCache().resetStats();
                CacheChecks.resetCountsOf(cache);
            }
        }
    }
}
