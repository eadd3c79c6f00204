package dev.lru.autoconfigure;

import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ReflectionUtils;

/**
 * What a bean's definition shows without making the bean, so that a lazy one counts as much as any other.
 *
 * @param origin the name of the class whose method makes the bean, or else of the bean's or its factory bean's class
 */
record DeclaredBean(String origin, Class<?> type, @Nullable Method factoryMethod) {

    static Stream<DeclaredBean> allIn(ConfigurableListableBeanFactory beans) {
        return Stream.of(beans.getBeanDefinitionNames()).map(name -> named(name, beans));
    }

    static DeclaredBean named(String name, ConfigurableListableBeanFactory beans) {
        // Asking for the type is what resolves the factory method.
        Class<?> type = typeOf(name, beans);
        BeanDefinition definition = beans.getMergedBeanDefinition(name);
        Method method = definition instanceof RootBeanDefinition root ? root.getResolvedFactoryMethod() : null;
        String origin = method != null ? method.getDeclaringClass().getName() : definition.getBeanClassName();
        return new DeclaredBean(origin != null ? origin : type.getName(), type, method);
    }

    private static Class<?> typeOf(String name, ConfigurableListableBeanFactory beans) {
        try {
            return Objects.requireNonNullElse(beans.getType(name, false), Object.class);
        } catch (BeansException | LinkageError unloadable) {
            // Spring lets a lazy bean's class be missing, or be a placeholder for now.
            return Object.class;
        }
    }

    boolean comesFrom(List<String> prefixes) {
        return prefixes.stream().anyMatch(origin::startsWith);
    }

    /** Whether such a class is in a field, a parameter that Spring fills in, or an annotation on a method. */
    boolean refersTo(Predicate<Class<?>> wanted) {
        List<Type> used = new ArrayList<>();
        try {
            Stream.<Executable>concat(Stream.ofNullable(factoryMethod), Stream.of(type.getDeclaredConstructors()))
                    .forEach(maker -> used.addAll(List.of(maker.getGenericParameterTypes())));
            ReflectionUtils.doWithFields(type, field -> used.add(field.getGenericType()));
            ReflectionUtils.doWithMethods(
                    type,
                    method -> Stream.of(method.getAnnotations())
                            .map(Annotation::annotationType)
                            .forEach(used::add));
        } catch (IllegalStateException | TypeNotPresentException | LinkageError optionalLibraryMissing) {
            // What could be read must do.
        }
        return used.stream().anyMatch(each -> mentions(each, wanted));
    }

    /** Also where the annotation is inherited, or part of another. */
    boolean hasMethodWith(Class<? extends Annotation> annotation) {
        try {
            return Stream.of(ReflectionUtils.getAllDeclaredMethods(type))
                    .anyMatch(method -> AnnotatedElementUtils.hasAnnotation(method, annotation));
        } catch (IllegalStateException | LinkageError optionalLibraryMissing) {
            return false;
        }
    }

    private static boolean mentions(Type type, Predicate<Class<?>> wanted) {
        if (type instanceof ParameterizedType generic) {
            return mentions(generic.getRawType(), wanted)
                    || Stream.of(generic.getActualTypeArguments()).anyMatch(each -> mentions(each, wanted));
        }
        return type instanceof Class<?> plain && wanted.test(plain);
    }
}
