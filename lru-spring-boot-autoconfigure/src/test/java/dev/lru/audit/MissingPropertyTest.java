package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.annotation.EachKey;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

class MissingPropertyTest extends AuditTestBase {

    record Name(long id, String text) {}

    static class Animal {
        public Name name;

        public int getxCoordinate() {
            return 0;
        }

        public boolean isTame() {
            return true;
        }
    }

    record Box<T extends Animal>(T content) {}

    static class Certain {
        @CacheEvict(cacheNames = "a", key = "#name.idd")
        public void save(Name name) {}

        @CachePut(cacheNames = "b", key = "'x' + #result.name?.txt")
        public Animal deep() {
            return null;
        }
    }

    static class Doubtful {
        @CacheEvict(cacheNames = "a", key = "#animal.breed")
        public void open(Animal animal) {}

        @Cacheable(cacheNames = "b", unless = "#result == null || #result.emty")
        public String guarded() {
            return null;
        }
    }

    interface Names {
        @CacheEvict(cacheNames = "a", key = "#p0.txt")
        void save(Name name);
    }

    static class Right {
        @CacheEvict(cacheNames = "a", condition = "!#result.empty")
        public List<Name> removeAll(@EachKey List<Long> ids) {
            return null;
        }

        @CacheEvict(
                cacheNames = "a",
                key = "{#a.name.id, #a.xCoordinate, #a.tame, #a.class.name, #a.name.text.bytes.length}")
        public void known(Animal a) {}

        @CacheEvict(cacheNames = "a", key = "{#any.id, #list.id, #map.id, #type.NAME, #box.content.breed, #maybe?.id}")
        public void open(
                Object any,
                List<Name> list,
                HashMap<String, String> map,
                Class<?> type,
                Box<?> box,
                Optional<Name> maybe) {}

        @CacheEvict(cacheNames = "a", key = "#animal.breed", condition = "#animal.tame")
        public void byCondition(Animal animal) {}

        @CacheEvict(cacheNames = "a", key = "#animal.tame ? #animal.breed : 'wild'")
        public void byBranch(Animal animal) {}

        @CacheEvict(cacheNames = "a", key = "#names.id")
        public void each(@EachKey List<Name> names) {}

        @Cacheable(cacheNames = "b", unless = "#result?.id == 0")
        public Optional<Name> unwrapped() {
            return null;
        }
    }

    @Test
    void aPropertyThatAFinalClassLacksStopsStartUp() {
        assertThat(failureOf(runner.withBean(Certain.class)))
                .contains(
                        "save(Name): key = \"#name.idd\" reads a property \"idd\" that Name lacks",
                        "\"txt\" that Name lacks");
    }

    @Test
    void aPropertyThatMayNeverBeMissedIsAWarning() {
        assertThat(warningOf(runner.withBean(Doubtful.class)))
                .contains("\"breed\" that Animal lacks", "\"emty\" that String lacks");
    }

    @Test
    void aPositionIsCheckedWhereOnlyAnInterfaceIsKnown() {
        assertThat(warningOf(
                        runner.withBean(Names.class, () -> name -> {}, definition -> definition.setLazyInit(true))))
                .contains("\"txt\" that Name lacks");
    }

    @Test
    void propertiesThatMayExistAreAccepted() {
        assertSilent(runner.withBean(Right.class));
    }
}
