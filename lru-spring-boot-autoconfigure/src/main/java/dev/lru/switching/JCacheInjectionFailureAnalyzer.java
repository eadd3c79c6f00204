package dev.lru.switching;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.UnsatisfiedDependencyException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;

/** Explains why Boot no longer supplies a {@code javax.cache.CacheManager}, before Boot says only that it is missing. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class JCacheInjectionFailureAnalyzer extends AbstractFailureAnalyzer<NoSuchBeanDefinitionException> {

    private final BeanFactory beans;
    private final Environment environment;

    JCacheInjectionFailureAnalyzer(BeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
    }

    @Override
    protected @Nullable FailureAnalysis analyze(Throwable rootFailure, NoSuchBeanDefinitionException missing) {
        Class<?> type = missing.getBeanType();
        if (type == null
                || !type.getName().equals(FormerProvider.JCACHE_MANAGER)
                || missing.getNumberOfBeansFound() > 0
                || !beans.containsBean("lruFormerProvider")) {
            return null;
        }
        String user = userOfTheManager(rootFailure);
        List<String> steps = new ArrayList<>();
        if (SwitchingReport.hibernateCaches(environment)) {
            steps.add("Remove " + user + " if it only hands that manager to Hibernate. Remove the dependency"
                    + " hibernate-jcache"
                    + (environment.containsProperty(SwitchingReport.REGION_FACTORY)
                            ? " and the property " + SwitchingReport.REGION_FACTORY
                            : "")
                    + ". Then add to application.properties:"
                    + SwitchingReport.indented(List.of("lru.hibernate.enabled=true")));
            steps.add(
                    "Each of Hibernate's regions then takes settings such as lru.caches[com.example.Book].capacity=1000.");
        }
        steps.add("In code that uses caches, inject org.springframework.cache.CacheManager instead.");
        steps.add("Keep any JCacheManagerCustomizer bean and spring.cache.jcache.config for one more start: that report"
                + " gives their sizes and lifetimes as lines to write.");
        steps.add("Or stay with the former provider: spring.cache.type=jcache");
        return new FailureAnalysis(
                "A javax.cache.CacheManager is needed by " + user + ". Boot supplies one only while JCache is the"
                        + " cache provider, and the LRU starter has replaced it.",
                String.join("\n\n", steps),
                missing);
    }

    private static String userOfTheManager(Throwable failure) {
        String user = "the code that asks for it";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnsatisfiedDependencyException unsatisfied) {
                user = "the bean '" + unsatisfied.getBeanName() + "'";
            }
        }
        return user;
    }
}
