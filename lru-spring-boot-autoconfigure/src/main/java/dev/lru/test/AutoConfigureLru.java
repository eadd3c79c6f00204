package dev.lru.test;

import dev.lru.autoconfigure.LruAutoConfiguration;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/**
 * Turns the real cache on in a test, such as a {@code @DataJpaTest}. Before each test method every cache is emptied
 * and its counts are reset. The caches run on a {@link TestClock}, which the test can inject.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ImportAutoConfiguration(LruAutoConfiguration.class)
public @interface AutoConfigureLru {}
