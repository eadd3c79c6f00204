package dev.lru.audit;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Lists the cached methods of the application's beans. It creates no bean. */
final class BeanScan {

    private static final Log LOG = LogFactory.getLog(BeanScan.class);

    /** Most of an application's beans come from these packages, and none has a cache annotation. */
    private static final List<String> FRAMEWORKS = List.of(
            "java.",
            "javax.",
            "jakarta.",
            "jdk.",
            "kotlin.",
            "org.springframework.",
            "org.apache.",
            "org.hibernate.",
            "org.thymeleaf.",
            "com.fasterxml.",
            "tools.jackson.",
            "com.zaxxer.",
            "io.micrometer.",
            "io.lettuce.",
            "io.netty.",
            "reactor.");

    private final ConfigurableListableBeanFactory beanFactory;
    private final CacheOperationSource source;
    private final Map<Class<?>, Boolean> mentionsCaching = new HashMap<>();
    private final List<CachedMethod> methods = new ArrayList<>();
    private final Map<String, Class<?>> applicationBeans = new HashMap<>();
    private final Set<String> jcacheNames = new LinkedHashSet<>();
    private boolean seesEveryAnnotation;
    private @Nullable Boolean holdsCacheManager;

    BeanScan(ConfigurableListableBeanFactory beanFactory, CacheOperationSource source) {
        this.beanFactory = beanFactory;
        this.source = source;
        seesEveryAnnotation = beanFactory.getParentBeanFactory() == null;
        for (String name : beanFactory.getBeanDefinitionNames()) {
            try {
                scan(name);
            } catch (RuntimeException | LinkageError e) {
                // Such as a lazy bean whose class needs a missing library. Spring reports it if the bean is ever used.
                LOG.debug("Cannot audit the bean " + name, e);
                seesEveryAnnotation = false;
            }
        }
    }

    List<CachedMethod> methods() {
        return methods;
    }

    /** The caches that JSR-107's annotations name on the default manager. */
    Set<String> jcacheNames() {
        return jcacheNames;
    }

    /** False if a lazy bean or another context may have cached methods that are not listed. */
    boolean seesEveryAnnotation() {
        return seesEveryAnnotation;
    }

    /** Whether the application's code can use caches and keys that no annotation shows, by a manager or a resolver. */
    boolean codeMayUseCaches(CacheLookup lookup) {
        if (holdsCacheManager == null) {
            holdsCacheManager = holdsCacheManager();
        }
        return holdsCacheManager
                || methods.stream()
                        .flatMap(cached -> cached.operations().stream())
                        .anyMatch(operation -> lookup.managerOf(operation) == null)
                || lookup.defaultManager() == null;
    }

    private boolean holdsCacheManager() {
        for (String manager : beanFactory.getBeanNamesForType(CacheManager.class, true, false)) {
            if (Arrays.stream(beanFactory.getDependentBeans(manager)).anyMatch(applicationBeans::containsKey)) {
                return true;
            }
        }
        // Lazy beans and providers have not asked for the manager yet.
        return applicationBeans.values().stream().anyMatch(BeanScan::hasCacheManagerField);
    }

    private static boolean hasCacheManagerField(Class<?> type) {
        try {
            List<Field> found = new ArrayList<>();
            ReflectionUtils.doWithFields(
                    type,
                    found::add,
                    field -> field.getGenericType().getTypeName().contains("CacheManager"));
            return !found.isEmpty();
        } catch (RuntimeException | LinkageError unreadable) {
            return false;
        }
    }

    private void scan(String name) {
        BeanDefinition definition = beanFactory.getMergedBeanDefinition(name);
        if (definition.isAbstract() || definition.getRole() == BeanDefinition.ROLE_INFRASTRUCTURE) {
            return;
        }
        ScannedBean bean = describe(name, definition);
        if (bean == null || isFramework(bean.type())) {
            return;
        }
        applicationBeans.put(name, bean.type());
        seesEveryAnnotation &= bean.showsAllAnnotations();
        if (!mentionsCaching(bean.type())) {
            return;
        }
        for (Method method : methodsOf(bean.type())) {
            CachedMethod cached = CachedMethod.of(bean, method, source);
            // Most methods have no cache annotation, which one search through their ancestors shows.
            if (cached.operations().isEmpty()
                    && !cached.isBulk()
                    && cached.annotations().stream().noneMatch(each -> isCacheAnnotation(each.getType()))) {
                continue;
            }
            if (!cached.operations().isEmpty() || !cached.ownAnnotations().isEmpty()) {
                methods.add(cached);
            }
            jcacheNames.addAll(JCacheNames.of(cached));
        }
    }

    private @Nullable ScannedBean describe(String name, BeanDefinition definition) {
        Object singleton = beanFactory.containsSingleton(name) ? beanFactory.getSingleton(name) : null;
        if (singleton != null && !(singleton instanceof FactoryBean)) {
            Class<?> type = ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(singleton));
            // A proxy may stand for a target that is created later, or that implements only some of its interfaces.
            if (singleton instanceof Advised proxy && (Proxy.isProxyClass(type) || isFramework(type))) {
                return Arrays.stream(proxy.getProxiedInterfaces())
                        .filter(each -> !isFramework(each))
                        .findFirst()
                        .map(each -> new ScannedBean(each, false, false, singleton))
                        .orElse(null);
            }
            boolean exact = !(singleton instanceof Advised proxy)
                    || proxy.getTargetSource().isStatic();
            return new ScannedBean(type, exact, false, singleton);
        }
        Class<?> type = beanFactory.getType(name, false);
        if (type == null) {
            return null;
        }
        boolean fromFactoryBean = beanFactory.isFactoryBean(name);
        boolean exact = !fromFactoryBean && definition.getFactoryMethodName() == null && !type.isInterface();
        return new ScannedBean(ClassUtils.getUserClass(type), exact, fromFactoryBean, null);
    }

    /** Each method once, in its most specific form, including the methods that only an interface declares. */
    private static Set<Method> methodsOf(Class<?> type) {
        Set<Method> methods = new LinkedHashSet<>();
        for (Method[] group : List.of(ReflectionUtils.getAllDeclaredMethods(type), type.getMethods())) {
            for (Method method : group) {
                if (ReflectionUtils.USER_DECLARED_METHODS.matches(method)) {
                    methods.add(AopUtils.getMostSpecificMethod(method, type));
                }
            }
        }
        return methods;
    }

    /** A quick look at declared annotations, which spares most classes Spring's search through each method's ancestors. */
    private boolean mentionsCaching(@Nullable Class<?> type) {
        if (type == null || isCacheAnnotation(type) || isFramework(type)) {
            return type != null && isCacheAnnotation(type);
        }
        // Annotations can annotate each other, so the type counts as plain while it is being looked at.
        Boolean known = mentionsCaching.putIfAbsent(type, false);
        if (known != null) {
            return known;
        }
        boolean mentions = hasCacheAnnotation(type.getDeclaredAnnotations()) || mentionsCaching(type.getSuperclass());
        for (Class<?> implemented : type.getInterfaces()) {
            mentions = mentions || mentionsCaching(implemented);
        }
        for (Method method : ReflectionUtils.getDeclaredMethods(type)) {
            mentions = mentions || hasCacheAnnotation(method.getDeclaredAnnotations());
            for (Annotation[] ofAParameter : method.getParameterAnnotations()) {
                mentions = mentions || hasCacheAnnotation(ofAParameter);
            }
        }
        mentionsCaching.put(type, mentions);
        return mentions;
    }

    private boolean hasCacheAnnotation(Annotation[] annotations) {
        for (Annotation annotation : annotations) {
            if (mentionsCaching(annotation.annotationType())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isCacheAnnotation(Class<?> type) {
        return CachedMethod.SPRING_ANNOTATIONS.contains(type)
                || CachedMethod.OWN_ANNOTATIONS.contains(type)
                || type.getName().startsWith(JCacheNames.PACKAGE);
    }

    static boolean isFramework(Class<?> type) {
        String name = type.getName();
        for (String prefix : FRAMEWORKS) {
            if (name.startsWith(prefix)) {
                return !name.startsWith("org.springframework.samples.");
            }
        }
        // This library's own beans hold the cache manager, which would look like caching by hand.
        return name.startsWith("dev.lru.") && type.getProtectionDomain() == BeanScan.class.getProtectionDomain();
    }
}
