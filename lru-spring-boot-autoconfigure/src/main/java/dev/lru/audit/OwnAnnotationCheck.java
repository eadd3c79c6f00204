package dev.lru.audit;

import dev.lru.annotation.CacheLifetime;
import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EvictTags;
import dev.lru.audit.ExpressionCheck.Role;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.springframework.util.StringUtils;

/** Checks the expressions of tags, and that this library's annotations have an operation to work with. */
final class OwnAnnotationCheck {

    private OwnAnnotationCheck() {}

    static List<Finding> check(CachedMethod cached) {
        List<Finding> findings = new ArrayList<>();
        for (Class<? extends Annotation> type : List.of(CacheTags.class, CacheLifetime.class)) {
            if (cached.annotations().isPresent(type) && !cached.stores()) {
                addUnused(findings, cached, "@" + type.getSimpleName(), "@Cacheable or @CachePut");
            }
        }
        if (cached.isBulk() && cached.operations().isEmpty()) {
            addUnused(findings, cached, "@EachKey", "@Cacheable, @CachePut or @CacheEvict");
        }
        cached.annotation(CacheTags.class).filter(tags -> cached.mayStore()).ifPresent(tags -> {
            ExpressionCheck check = new ExpressionCheck(cached, false);
            findings.addAll(checkTags(cached, check, "@CacheTags", tags.value(), true));
        });
        cached.annotation(EvictTags.class)
                .filter(tags -> !CachedMethod.isNever(tags.condition()))
                .ifPresent(tags -> {
                    ExpressionCheck check = new ExpressionCheck(cached, true);
                    check.inspectCondition(tags.condition(), !tags.beforeInvocation());
                    findings.addAll(checkTags(cached, check, "@EvictTags", tags.value(), !tags.beforeInvocation()));
                });
        return findings;
    }

    private static List<Finding> checkTags(
            CachedMethod cached, ExpressionCheck check, String annotation, String[] tags, boolean withResult) {
        if (tags.length == 0 || !Arrays.stream(tags).allMatch(StringUtils::hasText)) {
            return List.of(Finding.Kind.EXPRESSION.at(
                    cached,
                    annotation + " lacks an expression.",
                    "Give it one for each tag, as in \"'user:' + #id\".",
                    cached.bean().exact()));
        }
        for (String tag : tags) {
            check.inspect(annotation, tag, Role.VALUE, withResult);
        }
        return check.findings();
    }

    private static void addUnused(List<Finding> findings, CachedMethod cached, String annotation, String needed) {
        if (cached.bean().showsAllAnnotations()) {
            findings.add(Finding.Kind.NOTHING_STORED.at(
                    cached,
                    annotation + " has no effect, because the method has no " + needed + ".",
                    "Add one, or remove " + annotation + ".",
                    true));
        }
    }
}
