package dev.lru.switching;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

/** Reads a bean's type arguments without making the bean. A lambda's are known only to its {@code @Bean} method. */
public final class BeanTypes {

    private BeanTypes() {}

    public static ResolvableType of(ConfigurableListableBeanFactory beans, String name, Class<?> as) {
        ResolvableType declared = beans.containsBeanDefinition(name)
                ? beans.getMergedBeanDefinition(name).getResolvableType().as(as)
                : ResolvableType.NONE;
        return declared.hasGenerics()
                ? declared
                : ResolvableType.forClass(beans.getType(name, false)).as(as);
    }
}
