package dev.lru.core.load;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Tells what a load's failure means. Libraries' exceptions are known by their full names, as none of them need be present. */
public final class Failures {

    private static final int MOST_CAUSES = 16;

    /** These types and their subclasses say "not found" or "denied". */
    private static final Set<String> ANSWERS = Set.of(
            "java.io.FileNotFoundException",
            "java.lang.SecurityException",
            "java.nio.file.AccessDeniedException",
            "java.nio.file.NoSuchFileException",
            "jakarta.persistence.EntityNotFoundException",
            "jakarta.persistence.NoResultException",
            "org.hibernate.ObjectNotFoundException",
            "org.springframework.dao.EmptyResultDataAccessException",
            "org.springframework.orm.ObjectRetrievalFailureException",
            "org.springframework.security.access.AccessDeniedException",
            "org.springframework.security.core.AuthenticationException");

    /** These types and their subclasses say that the source is broken, whatever their superclasses or causes say. */
    private static final Set<String> OUTAGES = Set.of(
            "java.sql.SQLException",
            "org.springframework.beans.BeansException",
            "org.springframework.dao.DataAccessResourceFailureException",
            "org.springframework.security.access.AuthorizationServiceException",
            "org.springframework.security.authentication.AuthenticationServiceException",
            "org.springframework.web.client.ResourceAccessException",
            "org.springframework.web.reactive.function.client.WebClientRequestException");

    private static final String RESPONSE_STATUS = "org.springframework.web.bind.annotation.ResponseStatus";

    private static final Set<String> STATUS_METHODS =
            Set.of("getStatusCode", "statusCode", "status", "getStatus", "getResponse", "code", "value");

    private static final Set<Integer> TRY_LATER = Set.of(408, 425, 429);

    private Failures() {}

    /** Whether the source answered, with "not found", "denied" or an HTTP status from 400 to 499, and so is not down. */
    public static boolean isAnswer(Throwable failure) {
        for (Throwable cause : causes(failure)) {
            int status = statusOf(cause);
            if (status != 0) {
                return status < 500 && !TRY_LATER.contains(status);
            }
            if (cause instanceof NoSuchElementException) {
                return isFromEmptyOptional(cause);
            }
            for (Class<?> type = cause.getClass(); type != null; type = type.getSuperclass()) {
                if (OUTAGES.contains(type.getName())) {
                    return false;
                }
                if (ANSWERS.contains(type.getName())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Lets a failure through a method that declares no checked exception. */
    public static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException runtime ? runtime : new CompletionException(failure);
    }

    public static boolean stemsFromInterrupt(Throwable failure) {
        return causes(failure).stream().anyMatch(InterruptedException.class::isInstance);
    }

    /** An exhausted pool throws the same type. The second frame is the Optional's where a supplier made the exception. */
    private static boolean isFromEmptyOptional(Throwable failure) {
        return Arrays.stream(failure.getStackTrace())
                .limit(2)
                .anyMatch(frame -> frame.getClassName().equals(Optional.class.getName())
                        && Set.of("get", "orElseThrow").contains(frame.getMethodName()));
    }

    private static List<Throwable> causes(Throwable failure) {
        List<Throwable> causes = new ArrayList<>();
        for (Throwable cause = failure; cause != null && causes.size() < MOST_CAUSES; cause = cause.getCause()) {
            causes.add(cause);
        }
        return causes;
    }

    /** The HTTP error status that the exception, or its {@code @ResponseStatus}, names, or 0. */
    private static int statusOf(Throwable failure) {
        int status = statusIn(failure, 2);
        for (Class<?> type = failure.getClass(); status == 0 && type != null; type = type.getSuperclass()) {
            for (Annotation annotation : type.getAnnotations()) {
                if (annotation.annotationType().getName().equals(RESPONSE_STATUS)) {
                    status = statusIn(annotation, 2);
                }
            }
        }
        return status;
    }

    /** The lowest one, since an annotation's unset alias says 500. */
    private static int statusIn(@Nullable Object holder, int depth) {
        if (holder instanceof Integer number) {
            return number >= 400 && number < 600 ? number : 0;
        }
        if (holder == null || depth == 0) {
            return 0;
        }
        return Arrays.stream(holder.getClass().getMethods())
                .filter(method -> STATUS_METHODS.contains(method.getName()) && method.getParameterCount() == 0)
                .mapToInt(method -> statusIn(call(method, holder), depth - 1))
                .filter(status -> status != 0)
                .min()
                .orElse(0);
    }

    private static @Nullable Object call(Method method, Object target) {
        try {
            return method.trySetAccessible() ? method.invoke(target) : null;
        } catch (ReflectiveOperationException noStatus) {
            return null;
        }
    }
}
