package dev.lru.test;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Chooses the cache that a test's context gets. */
final class LruContextCustomizerFactory implements ContextCustomizerFactory {

    private static final String SLICE = "org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration";

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> configuration) {
        AutoConfigureLru wanted = TestContextAnnotationUtils.findMergedAnnotation(testClass, AutoConfigureLru.class);
        if (wanted != null) {
            return new RealCache(wanted.verify());
        }
        boolean isSlice = MergedAnnotations.search(SearchStrategy.TYPE_HIERARCHY)
                .withEnclosingClasses(TestContextAnnotationUtils::searchEnclosingClass)
                .from(testClass)
                .isPresent(SLICE);
        return isSlice ? new NoCache() : null;
    }
}
