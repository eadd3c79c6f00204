package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.annotation.EachKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;

class CollisionCheckTest extends AuditTestBase {

    private static final String ADVISED = "{#root.targetClass.name, #root.methodName, #p0}";

    abstract static class Animals {
        private final String table;

        Animals(String table) {
            this.table = table;
        }

        abstract String kind();

        @Cacheable("a")
        public String byDefault(long id) {
            return kind();
        }

        @Cacheable(cacheNames = "b", key = "{#root.methodName, #p0}")
        public String byMethodName(long id) {
            return Optional.of(id).map(each -> kind()).orElseThrow();
        }

        @Cacheable(cacheNames = "c", key = "#id")
        public String byField(long id) {
            return table;
        }

        @Cacheable("d")
        public String byClass(long id) {
            return getClass().getName();
        }

        @Cacheable("e")
        public String byOthers(long id) {
            return String.valueOf(this);
        }

        @Cacheable(cacheNames = "f", key = ADVISED)
        public String asAdvised(long id) {
            return kind();
        }
    }

    static class Cats extends Animals {
        Cats() {
            super("cats");
        }

        @Override
        String kind() {
            return "cat";
        }
    }

    static class Dogs extends Animals {
        Dogs() {
            super("dogs");
        }

        @Override
        String kind() {
            return "dog";
        }
    }

    @Test
    void aMethodThatTwoBeansInheritCollidesWhateverItsKey() {
        assertThat(warningOf(runner.withBean(Cats.class).withBean(Dogs.class)))
                .contains(
                        "Cats.byDefault(long): its default key collides with that of",
                        "Cats.byMethodName(long): its key collides",
                        "Cats.byField(long): its key collides",
                        "Cats.byClass(long)",
                        "Cats.byOthers(long)",
                        "key = \"" + ADVISED + "\"")
                .doesNotContain("asAdvised");
    }

    @Test
    void theAdvisedKeyKeepsThemApart() {
        runner.withBean(Cats.class).withBean(Dogs.class).run(context -> {
            assertThat(context.getBean(Cats.class).asAdvised(1)).isEqualTo("cat");
            assertThat(context.getBean(Dogs.class).asAdvised(1)).isEqualTo("dog");
        });
    }

    interface Source<T> {
        @Cacheable(cacheNames = "all", key = "'all'")
        List<T> all();
    }

    static class Names implements Source<String> {
        @Override
        public List<String> all() {
            return null;
        }
    }

    static class Sizes implements Source<Long> {
        @Override
        public List<Long> all() {
            return null;
        }
    }

    @Test
    void oneEntryForTwoTypesStopsStartUp() {
        assertThat(failureOf(runner.withBean(Names.class).withBean(Sizes.class)))
                .contains("Names.all(): its key collides");
    }

    interface NameRepository extends Source<String> {}

    interface SizeRepository extends Source<Long> {}

    static class Repositories {
        @Bean
        FactoryBean<NameRepository> names() {
            return CorrectCode.repository(NameRepository.class);
        }

        @Bean
        FactoryBean<SizeRepository> sizes() {
            return CorrectCode.repository(SizeRepository.class);
        }
    }

    @Test
    void repositoriesAreToldToUseTheirOwnCaches() {
        assertThat(warningOf(runner.withUserConfiguration(Repositories.class)))
                .contains("Declare the method again in each interface")
                .doesNotContain("targetClass");
    }

    static class Books {
        @Cacheable(cacheNames = "things", key = "{#root.methodName, #id}")
        public String find(long id) {
            return null;
        }

        @Cacheable(cacheNames = "things", key = "{#root.methodName, #id}")
        public String title(long id) {
            return null;
        }

        @Cacheable("bulk")
        public String name(long id) {
            return null;
        }

        @Cacheable("bulk")
        public Map<Long, Integer> sizes(@EachKey List<Long> ids) {
            return null;
        }
    }

    static class Films {
        @Cacheable(cacheNames = "things", key = "{#root.methodName, #id}")
        public String find(long id) {
            return null;
        }
    }

    @Test
    void theMethodsNameDoesNotSeparateNamesakesAndABulkMethodMustCacheTheSameType() {
        assertThat(warningOf(runner.withBean(Books.class).withBean(Films.class)))
                .contains("Books.find(long): its key collides", "Films.find(long)", "Books.sizes(List)")
                .doesNotContain("title");
    }
}
