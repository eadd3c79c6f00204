package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.annotation.EvictTags;
import java.awt.geom.AffineTransform;
import java.io.DataInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.text.DecimalFormat;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.asm.ClassReader;
import org.springframework.beans.BeanUtils;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.core.OverridingClassLoader;
import org.springframework.test.util.ReflectionTestUtils;

class SelfCallCheckTest extends AuditTestBase {

    interface Defaults {
        void forget(long id);

        default void byDefaultMethod(long id) {
            forget(id);
        }
    }

    abstract static class Base<T> {
        abstract void save(T item);

        public void byTemplate(T item) {
            save(item);
        }

        public void replaced(T item) {
            save(item);
        }

        @CacheEvict(cacheNames = "items", allEntries = true)
        public void clear() {}
    }

    static class Items extends Base<Long> implements Defaults {
        Items() {
            clear();
        }

        @Cacheable("items")
        public long find(long id) {
            return id < 2 ? id : find(id - 1);
        }

        @Cacheable("labels")
        public String label(long id) {
            return "price " + find(id);
        }

        @Override
        @CacheEvict("items")
        public void forget(long id) {}

        @Override
        @CacheEvict("items")
        public void save(Long id) {}

        @Override
        public void replaced(Long id) {}

        @EvictTags("'item:' + #id")
        public void untag(long id) {}

        public void direct(long id, double[] weights, boolean flag) {
            forget(
                    flag
                            ? (long) (weights[0] += 2.0)
                            : switch ((int) id) {
                                case 1 -> id << 2;
                                default -> -id;
                            });
        }

        public void inAHandler(long id) {
            try {
                Thread.sleep(id);
            } catch (InterruptedException e) {
                untag(id);
            }
        }

        public void inALambda(List<Long> ids) {
            ids.forEach(id -> forget(id + 1));
        }

        public void byReference(List<Long> ids) {
            ids.forEach(this::forget);
        }

        public Runnable inAnAnonymousClass(long id) {
            return new Runnable() {
                @Override
                public void run() {
                    forget(id);
                }
            };
        }

        public void throughAHelper(long id) {
            helper(id);
        }

        private void helper(long id) {
            forget(id);
        }

        @CacheEvict("items")
        public void evictsTooLittle(long id) {
            super.clear();
        }
    }

    @Test
    void everyWayOfCallingThroughThisIsAWarning() {
        assertThat(warningOf(runner.withBean(Items.class)))
                .contains(
                        "Items.forget(long): it is called through this from byDefaultMethod(long) and byReference(List)"
                                + " and direct(long, double[], boolean) and inALambda(List) and inAnAnonymousClass(long)"
                                + " and throughAHelper(long), which goes past the proxy, so the old value stays cached.",
                        "Items.find(long): it is called through this from find(long) and label(long), which",
                        "Items.save(Long): it is called through this from byTemplate(Object), which",
                        "Items.clear(): it is called through this from evictsTooLittle(long) and the constructor, which",
                        "Items.untag(long): it is called through this from inAHandler(long), which");
    }

    /** The reader fails where its count of the operand stack differs from the compiler's. */
    @ParameterizedTest
    @ValueSource(
            classes = {
                BigDecimal.class,
                BigInteger.class,
                ConcurrentHashMap.class,
                DecimalFormat.class,
                Duration.class,
                AffineTransform.class,
                Random.class,
                DataInputStream.class,
                ClassReader.class
            })
    void followsTheStackThroughRealCode(Class<?> type) throws IOException {
        assertThat(ClassFileReader.read(type).values())
                .anyMatch(body -> !body.calls().isEmpty());
    }

    @Test
    void anUnreadableClassFileIsLoggedOnceAndCostsOnlyThisCheck() throws Exception {
        ClassLoader loader = new CopyingLoader(Items.class.getNestHost().getName()) {
            @Override
            public URL getResource(String name) {
                return name.contains("SelfCallCheckTest") ? null : super.getResource(name);
            }
        };

        assertThat(warningOf(runner.withClassLoader(loader)
                        .withBean(loader.loadClass(Items.class.getName()))
                        .withPropertyValues("lru.caches.itms.capacity=1")))
                .contains("lru.caches.itms")
                .doesNotContain("through this from");
        assertThat(output.getAll()).containsOnlyOnce("Cannot read the class file");
    }

    @Test
    void withoutAsmNoBodyIsKnown() throws Exception {
        ClassLoader loader = new CopyingLoader(ClassFiles.class.getPackageName()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("org.springframework.asm.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        Object classFiles = BeanUtils.instantiateClass(loader.loadClass(ClassFiles.class.getName()));

        assertThat(ReflectionTestUtils.<Map<?, ?>>invokeMethod(classFiles, "bodiesOf", Items.class))
                .isEmpty();
        assertThat(output.getAll())
                .containsOnlyOnce("Cannot read the class file")
                .contains("org/springframework/asm");
        assertThat(new ClassFiles().bodiesOf(Items.class)).isNotEmpty();
    }

    /** Defines its own copy of each class whose name starts so. */
    private static class CopyingLoader extends OverridingClassLoader {
        private final String prefix;

        CopyingLoader(String prefix) {
            super(SelfCallCheckTest.class.getClassLoader());
            this.prefix = prefix;
        }

        @Override
        protected boolean isEligibleForOverriding(String name) {
            return name.startsWith(prefix) || name.equals(AuditTestBase.class.getName());
        }
    }
}
