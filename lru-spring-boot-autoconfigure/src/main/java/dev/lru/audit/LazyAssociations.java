package dev.lru.audit;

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
import org.springframework.beans.BeanUtils;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ReflectionUtils;

/** Looks for a lazy JPA association in what a method caches. It goes by name, as JPA is optional. */
final class LazyAssociations {

    private static final String JPA = "jakarta.persistence.";
    private static final String SPRING_DATA = "org.springframework.data.jpa.repository.";

    private static final List<String> ASSOCIATIONS =
            List.of("OneToMany", "ManyToMany", "ElementCollection", "ManyToOne", "OneToOne");

    private final Set<Type> seen = new HashSet<>();

    private LazyAssociations() {}

    /** As in {@code Owner.pets}. Empty also for a query that says what it loads. */
    static Optional<String> firstIn(CachedMethod cached) {
        return new LazyAssociations().in(cached.valueType()).filter(association -> !choosesWhatToLoad(cached));
    }

    private static boolean choosesWhatToLoad(CachedMethod cached) {
        String query = cached.annotations()
                .get(SPRING_DATA + "Query")
                .getValue("value", String.class)
                .orElse("");
        return cached.annotations().isPresent(SPRING_DATA + "EntityGraph")
                || query.matches("(?is).*\\bjoin\\s+fetch\\b.*");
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
        if (raw.isRecord()) {
            return inAny(Arrays.stream(raw.getRecordComponents())
                    .map(part -> ResolvableType.forType(part.getGenericType(), type)));
        }
        MergedAnnotations annotations = MergedAnnotations.from(raw);
        return annotations.isPresent(JPA + "Entity") || annotations.isPresent(JPA + "Embeddable")
                ? inEntity(raw)
                : Optional.empty();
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
