package dev.lru.verify;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;

/** Why a value is wrong. It names methods, parameters and fields, and never shows a value or a key. */
record Explanation(Topic topic, String text) {

    enum Cause {
        CHANGED_OBJECT,
        OTHER_METHOD,
        OTHER_ARGUMENTS,
        SOURCE
    }

    private static final String IN_TEST_TRANSACTION = " The hit was in the test's own transaction. There an update or a"
            + " flush changes a cached entity itself, and an evict that waits for a commit never comes. If an evict is"
            + " not missing, run the test with @Transactional(propagation = Propagation.NOT_SUPPORTED).";

    /** What is logged only once. */
    record Topic(Method method, Cause cause) {}

    static Explanation changedObject(Method method, Sample sample) {
        return of(
                method,
                sample,
                Cause.CHANGED_OBJECT,
                "The cached object was changed after it was stored" + at(sample.path)
                        + ". All callers share that object. Change a copy of it, or set copy=true for this cache.");
    }

    static Explanation otherMethod(Method method, Sample sample, Method loader) {
        return of(
                method,
                sample,
                Cause.OTHER_METHOD,
                "The entry was loaded by " + nameOf(loader) + ", and differs" + at(sample.path)
                        + ". If the two methods mean different things, give each its own cache or key."
                        + " Otherwise the source changed with no evict.");
    }

    static Explanation otherArguments(Method method, Sample sample, List<String> parameters) {
        return of(
                method,
                sample,
                Cause.OTHER_ARGUMENTS,
                "The entry was loaded with other arguments than this call's, so the key leaves out "
                        + String.join(" and ", parameters) + ". Add to the key whatever the result depends on."
                        + " If the key has that already, the source changed with no evict.");
    }

    static Explanation source(Method method, Sample sample, boolean mayBeChanged) {
        return of(
                method,
                sample,
                Cause.SOURCE,
                "A fresh result differs" + at(sample.path) + ". Either the source changed with no evict,"
                        + " or the result depends on something outside the key, such as a tenant."
                        + (mayBeChanged ? " A caller may also have changed the cached object." : ""));
    }

    private static Explanation of(Method method, Sample sample, Cause cause, String why) {
        return new Explanation(
                new Topic(method, cause),
                "Cache '" + sample.cache.name + "' held a wrong value for " + nameOf(method) + ". " + why
                        + (sample.isInTestTransaction() ? IN_TEST_TRANSACTION : ""));
    }

    private static String at(String path) {
        return path.isEmpty() ? "" : " at '" + path + "'";
    }

    static String nameOf(Method method) {
        return Stream.of(method.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(", ", ClassUtils.getQualifiedMethodName(method) + "(", ")"));
    }
}
