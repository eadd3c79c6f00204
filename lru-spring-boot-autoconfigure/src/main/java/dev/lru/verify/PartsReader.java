package dev.lru.verify;

import static java.util.Objects.requireNonNullElse;

import dev.lru.core.size.ValueLimits;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ConcurrentReferenceHashMap;
import org.springframework.util.ReflectionUtils;

/** Takes objects apart: the JDK's through their public methods, and all others through their fields. */
final class PartsReader {

    private static final boolean HIBERNATE =
            ClassUtils.isPresent("org.hibernate.Hibernate", PartsReader.class.getClassLoader());

    /** Their fields are transient or hold views, and iterating them loads nothing. */
    private static final Pattern PLAIN_COLLECTIONS = Pattern.compile(
            "com\\.google\\.common\\.collect\\.\\w*Immutable.*|kotlin\\.collections\\..*|org\\.springframework\\.(util|http)\\..*");

    /** What is loaded or computed on first use, and cannot be asked whether that has happened. */
    private static final Pattern LAZY_TYPES = Pattern.compile(
            "org\\.eclipse\\.persistence\\.(internal\\.)?indirection\\..*|kotlin\\.\\w+LazyImpl|org\\.springframework\\.data\\.util\\.Lazy");

    /** Fields that a getter fills in are no part of the content, and are not always transient. */
    private static final Pattern MEMO = Pattern.compile("_?(cached|memoized)[A-Z]\\w*|_?hashCode|_?hash");

    /** A larger collection is known only by its size. */
    private static final int MOST_ELEMENTS = 1_000_000;

    private static final List<String> OF_AN_ENTRY = List.of("key", "value");
    private static final List<String> OF_A_HOLDER = List.of("value");
    private static final List<String> OF_A_FAILURE = List.of("message");

    private static final Map<Class<?>, Function<Object, Parts>> READERS = new ConcurrentReferenceHashMap<>();

    private PartsReader() {}

    static Parts read(@Nullable Object object) {
        if (object == null || object instanceof String || object instanceof Long || object instanceof Integer) {
            return Parts.leaf(object);
        }
        if (object instanceof Parts known) {
            return known;
        }
        Function<Object, Parts> reader = READERS.get(object.getClass());
        if (reader == null) {
            reader = readerOf(object.getClass());
            READERS.put(object.getClass(), reader);
        }
        return reader.apply(object);
    }

    private static Function<Object, Parts> readerOf(Class<?> type) {
        if (type.isArray()) {
            return type.getComponentType().isPrimitive()
                    ? Parts::leaf
                    : array -> Parts.elements(true, Arrays.asList((Object[]) array));
        }
        if (HIBERNATE && HibernateParts.isLazy(type)) {
            return HibernateParts::read;
        }
        if (LAZY_TYPES.matcher(type.getName()).matches()) {
            return lazy -> Parts.UNLOADED;
        }
        if (ValueLimits.isWrapper(type)) {
            return PartsReader::readWrapper;
        }
        if (Proxy.isProxyClass(type)) {
            return readerOfProxy(type);
        }
        if (ValueLimits.isJdk(type) || Enum.class.isAssignableFrom(type)) {
            return readerOfJdk(type);
        }
        if (ValueLimits.isShared(type)) {
            return shared -> Parts.leaf(type);
        }
        return isContainer(type) && PLAIN_COLLECTIONS.matcher(type.getName()).matches()
                ? PartsReader::readContainer
                : readerOfFields(type);
    }

    private static boolean isContainer(Class<?> type) {
        return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    }

    static Parts readContainer(Object container) {
        int size = container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
        if (size > MOST_ELEMENTS) {
            return Parts.leaf(size);
        }
        if (container instanceof Map<?, ?> map) {
            List<Parts> entries = new ArrayList<>();
            map.forEach((key, value) -> entries.add(entry(key, value)));
            return Parts.elements(false, entries);
        }
        return Parts.elements(
                container instanceof List || container instanceof Deque,
                Arrays.asList(((Collection<?>) container).toArray()));
    }

    private static Parts entry(@Nullable Object key, @Nullable Object value) {
        return Parts.fields(Map.Entry.class, OF_AN_ENTRY, Arrays.asList(key, value));
    }

    /** Reading through a wrapper would load a lazy collection inside it. */
    private static Parts readWrapper(Object wrapper) {
        for (Object inside : ValueLimits.insideOf(wrapper)) {
            if (isContainer(inside.getClass()) && (inside instanceof Map) == (wrapper instanceof Map)) {
                return read(inside);
            }
        }
        return readContainer(wrapper);
    }

    /** A projection of Spring Data stands for a row. Any other proxy is a service. */
    private static Function<Object, Parts> readerOfProxy(Class<?> type) {
        for (Class<?> implemented : type.getInterfaces()) {
            if (implemented.getName().equals("org.springframework.data.projection.TargetAware")) {
                Method target = ClassUtils.getMethod(implemented, "getTarget");
                return projection -> read(ReflectionUtils.invokeMethod(target, projection));
            }
        }
        return service -> Parts.leaf(type);
    }

    private static Function<Object, Parts> readerOfJdk(Class<?> type) {
        if (isContainer(type)) {
            return PartsReader::readContainer;
        }
        boolean hasEquals = ClassUtils.getMethod(type, "equals", Object.class).getDeclaringClass() != Object.class;
        return object -> {
            if (object instanceof Optional<?> optional) {
                return Parts.fields(type, OF_A_HOLDER, Collections.singletonList(optional.orElse(null)));
            }
            if (object instanceof AtomicReference<?> reference) {
                return Parts.fields(type, OF_A_HOLDER, Collections.singletonList(reference.get()));
            }
            if (object instanceof Map.Entry<?, ?> entry) {
                return entry(entry.getKey(), entry.getValue());
            }
            if (object instanceof Throwable failure) {
                return Parts.fields(type, OF_A_FAILURE, Collections.singletonList(failure.getMessage()));
            }
            // The equals of a URL asks a name server.
            if (hasEquals && !(object instanceof URL)) {
                return Parts.leaf(object);
            }
            boolean showsContent = object instanceof CharSequence
                    || object instanceof Number
                    || object instanceof AtomicBoolean
                    || object instanceof URL
                    || object instanceof Pattern;
            return Parts.leaf(showsContent ? object.toString() : type);
        };
    }

    private static Function<Object, Parts> readerOfFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        Class<?> level = type;
        for (; !ValueLimits.isJdk(level); level = level.getSuperclass()) {
            ReflectionUtils.doWithLocalFields(level, field -> {
                if (isContent(field) && field.trySetAccessible()) {
                    fields.add(field);
                }
            });
        }
        List<String> names = new ArrayList<>(fields.stream().map(Field::getName).toList());
        List<Function<Object, @Nullable Object>> getters = new ArrayList<>(
                fields.stream().map(field -> getterOf(field, type)).toList());
        if (isContainer(level) && !Modifier.isAbstract(level.getModifiers())) {
            names.add("elements");
            getters.add(PartsReader::readContainer);
        }
        return object -> {
            List<@Nullable Object> values = new ArrayList<>(getters.size());
            getters.forEach(getter -> values.add(getter.apply(object)));
            return Parts.fields(type, names, values);
        };
    }

    private static boolean isContent(Field field) {
        int modifiers = field.getModifiers();
        return !Modifier.isStatic(modifiers)
                && !Modifier.isTransient(modifiers)
                && !field.getName().startsWith("$$_hibernate_")
                && !field.getName().startsWith("_persistence_")
                && !(field.getType() == int.class && isMemo(field));
    }

    private static boolean isMemo(Field field) {
        return !Modifier.isFinal(field.getModifiers())
                && MEMO.matcher(field.getName()).matches();
    }

    private static Function<Object, @Nullable Object> getterOf(Field field, Class<?> type) {
        if (HIBERNATE && HibernateParts.isEnhanced(type)) {
            return entity -> HibernateParts.isLoaded(entity, field.getName())
                    ? ReflectionUtils.getField(field, entity)
                    : Parts.UNLOADED;
        }
        return isMemo(field)
                ? owner -> requireNonNullElse(ReflectionUtils.getField(field, owner), Parts.UNLOADED)
                : owner -> ReflectionUtils.getField(field, owner);
    }
}
