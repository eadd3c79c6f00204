package dev.lru.intercept;

import dev.lru.annotation.EvictTags;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.annotation.CacheAnnotationParser;
import org.springframework.cache.annotation.SpringCacheAnnotationParser;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;

/** An {@link EvictTags} among Spring's cache operations, so that Spring advises a method which has no other. */
public final class EvictTagsOperation extends CacheOperation {

    final EvictTags annotation;

    private EvictTagsOperation(Builder builder, EvictTags annotation) {
        super(builder);
        this.annotation = annotation;
    }

    /** Finds Spring's annotations, as its own source does, and this one. */
    public static CacheOperationSource source() {
        AnnotationCacheOperationSource source =
                new AnnotationCacheOperationSource(new SpringCacheAnnotationParser(), new Parser());
        source.setPublicMethodsOnly(false);
        return source;
    }

    private record Parser() implements CacheAnnotationParser, Serializable {

        @Override
        public boolean isCandidateClass(Class<?> type) {
            return AnnotationUtils.isCandidateClass(type, EvictTags.class);
        }

        @Override
        public @Nullable Collection<CacheOperation> parseCacheAnnotations(Class<?> type) {
            return null;
        }

        @Override
        public @Nullable Collection<CacheOperation> parseCacheAnnotations(Method method) {
            EvictTags annotation = AnnotatedElementUtils.findMergedAnnotation(method, EvictTags.class);
            if (annotation == null) {
                return null;
            }
            Builder builder = new Builder() {
                @Override
                public CacheOperation build() {
                    return new EvictTagsOperation(this, annotation);
                }
            };
            builder.setName(method.toString());
            builder.setCondition(annotation.condition());
            return List.of(builder.build());
        }
    }
}
