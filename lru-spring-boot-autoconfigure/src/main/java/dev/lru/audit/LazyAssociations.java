package dev.lru.audit;

import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Looks for a lazy JPA association in what a method caches. It goes by name, as JPA is optional. */
final class LazyAssociations {

    private static final String JPA = "jakarta.persistence.";
    private static final String SPRING_DATA = "org.springframework.data.jpa.repository.";

    private static final List<String> ASSOCIATIONS =
            List.of("OneToMany", "ManyToMany", "ElementCollection", "ManyToOne", "OneToOne");

    private final Set<Type> seen = new HashSet<>();

    /** The records and DTOs that the search has passed. */
    private final Set<Class<?>> holders = new HashSet<>();

    private LazyAssociations() {}

    /** As in {@code Owner.pets}. Empty also for a query that says what it loads. */
    static Optional<String> firstIn(CachedMethod cached) {
        if (!ClassUtils.isPresent(JPA + "Entity", cached.bean().type().getClassLoader())
                || choosesWhatToLoad(cached.annotations())) {
            return Optional.empty();
        }
        LazyAssociations search = new LazyAssociations();
        return search.in(cached.valueType()).or(() -> search.handedOverBy(cached));
    }

    static boolean isEntity(Class<?> type) {
        MergedAnnotations annotations = MergedAnnotations.from(type);
        return annotations.isPresent(JPA + "Entity") || annotations.isPresent(JPA + "Embeddable");
    }

    static boolean isLazy(Class<?> owner, String attribute) {
        return isEntity(owner)
                && Stream.<@Nullable AnnotatedElement>of(
                                ReflectionUtils.findField(owner, attribute),
                                ReflectionUtils.findMethod(owner, "get" + StringUtils.capitalize(attribute)))
                        .anyMatch(member -> member != null && isLazy(member));
    }

    /** Whether Spring Data implements the methods of that name, and none of them says what to load. */
    static boolean isPlainQuery(Class<?> repository, String name) {
        return repository.isInterface()
                && Arrays.stream(repository.getInterfaces())
                        .anyMatch(parent -> parent.getName().startsWith("org.springframework.data."))
                && Arrays.stream(repository.getMethods())
                        .filter(method -> method.getName().equals(name))
                        .noneMatch(method -> method.isDefault() || choosesWhatToLoad(MergedAnnotations.from(method)));
    }

    private static boolean choosesWhatToLoad(MergedAnnotations annotations) {
        String query = annotations
                .get(SPRING_DATA + "Query")
                .getValue("value", String.class)
                .orElse("");
        return annotations.isPresent(SPRING_DATA + "EntityGraph") || query.matches("(?is).*\\bjoin\\s+fetch\\b.*");
    }

    private Optional<String> handedOverBy(CachedMethod cached) {
        if (holders.isEmpty()) {
            return Optional.empty();
        }
        try {
            return LazyHandOver.in(cached.method(), holders);
        } catch (IOException noClassFile) {
            return Optional.empty();
        }
    }

    private Optional<String> in(ResolvableType type) {
        Class<?> raw = type.toClass();
        if (type.isArray()) {
            return in(type.getComponentType());
        }
        if (BeanUtils.isSimpleValueType(raw) || !seen.add(type.getType())) {
            return Optional.empty();
        }
        if (BeanScan.isFramework(raw)) {
            // Such as a List, a Map or a Page.
            return inAny(Arrays.stream(type.getGenerics()));
        }
        if (isEntity(raw)) {
            return inEntity(raw);
        }
        holders.add(raw);
        List<ResolvableType> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(
                raw,
                field -> fields.add(ResolvableType.forField(field, type)),
                field -> !Modifier.isStatic(field.getModifiers())
                        && !Modifier.isTransient(field.getModifiers())
                        && !field.isSynthetic()
                        && !BeanScan.isFramework(field.getDeclaringClass()));
        return inAny(fields.stream());
    }

    private Optional<String> inEntity(Class<?> entity) {
        Map<String, AnnotatedElement> attributes = new TreeMap<>();
        List<ResolvableType> types = new ArrayList<>();
        ReflectionUtils.doWithFields(
                entity,
                field -> {
                    attributes.put(field.getName(), field);
                    types.add(ResolvableType.forField(field, entity));
                },
                field -> !Modifier.isStatic(field.getModifiers()));
        ReflectionUtils.doWithMethods(entity, getter -> attributes.putIfAbsent(getter.getName() + "()", getter));
        return attributes.entrySet().stream()
                .filter(attribute -> isLazy(attribute.getValue()))
                .map(attribute -> entity.getSimpleName() + "." + attribute.getKey())
                .findFirst()
                .or(() -> inAny(types.stream()));
    }

    private Optional<String> inAny(Stream<ResolvableType> types) {
        return types.map(this::in).flatMap(Optional::stream).findFirst();
    }

    private static boolean isLazy(AnnotatedElement attribute) {
        MergedAnnotations annotations = MergedAnnotations.from(attribute);
        return ASSOCIATIONS.stream()
                .flatMap(name -> annotations.get(JPA + name).getValue("fetch").stream())
                .anyMatch(fetch -> fetch.toString().equals("LAZY"));
    }
}
