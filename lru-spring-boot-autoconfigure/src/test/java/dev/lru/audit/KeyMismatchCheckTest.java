package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.actuate.MonitoredApplication;
import dev.lru.annotation.EachKey;
import dev.lru.autoconfigure.LruAuditAutoConfiguration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

class KeyMismatchCheckTest extends AuditTestBase {

    record User(long id, String login) {}

    static class Users {
        @Cacheable("byLogin")
        public void byLogin(String login) {}

        @CacheEvict("byLogin")
        public void save(User user) {}

        @CacheEvict("byLogin")
        public void flush() {}

        @CacheEvict(cacheNames = "byLogin", key = "#user.id")
        public void wrongProperty(User user) {}

        @Cacheable("byId")
        public void byId(long id) {}

        @CacheEvict("byId")
        public void narrower(int id) {}

        @CacheEvict("byId")
        public void rename(long id, String login) {}

        @CacheEvict("byId")
        public void many(List<Long> ids) {}

        @CacheEvict("byId")
        public void eachNarrower(@EachKey List<Integer> ids) {}

        @Cacheable("pairs")
        public void pair(String tenant, long id) {}

        @CacheEvict(cacheNames = "pairs", key = "{#tenant, #id}")
        public void asList(String tenant, long id) {}

        @CacheEvict("pairs")
        public void swapped(long id, String tenant) {}

        @Cacheable(cacheNames = "text", key = "'user:' + #id")
        public void prefixed(long id) {}

        @Cacheable(cacheNames = "text", key = "#root.methodName")
        public void all() {}

        @CacheEvict(cacheNames = "text", key = "'users:' + #id")
        public void otherPrefix(long id) {}

        @CacheEvict(cacheNames = "text", key = "#root.methodName")
        public void ownName() {}
    }

    @Test
    void anEvictThatCanNeverMatchStopsStartUp() {
        assertThat(failureOf(runner.withBean(Users.class)))
                .contains(
                        "save(User): it evicts a key that is User, which equals no key of the cache \"byLogin\"",
                        "byLogin(String) is String.",
                        "flush(): it evicts a key that is SimpleKey[],",
                        "wrongProperty(User): it evicts a key that is Long,",
                        "narrower(int): it evicts a key that is Integer,",
                        "rename(long, String): it evicts a key that is SimpleKey[Long, String],",
                        "many(List): it evicts a key that is List,",
                        "eachNarrower(List): it evicts a key that is Integer,",
                        "asList(String, long): it evicts a key that is List[String, Long],",
                        "swapped(long, String): it evicts",
                        "otherPrefix(long): it evicts a key that is 'users:...',",
                        "ownName(): it evicts a key that is 'ownName',",
                        "allEntries = true");
    }

    @ImportAutoConfiguration(LruAuditAutoConfiguration.class)
    static class Audited {}

    @Test
    void theStartersOwnBeansAreNotCodeThatMayStoreOtherKeys() {
        assertThatThrownBy(
                        () -> new MonitoredApplication(WebApplicationType.SERVLET, List.of(Audited.class, Users.class))
                                .close())
                .isInstanceOf(CacheAuditException.class)
                .hasMessageContaining("save(User): it evicts");
    }

    @Test
    void itIsAWarningWhereCodeMayStoreOtherKeys() {
        assertThat(warningOf(runner.withBean(Users.class).withBean(CorrectCode.Programmatic.class)))
                .contains("save(User): it evicts");
    }

    @Test
    void itIsAWarningWhereALazyBeanMayStoreOtherKeys() {
        assertThat(warningOf(runner.withBean(Users.class)
                        .withBean(Finder.class, () -> () -> {}, definition -> definition.setLazyInit(true))))
                .contains("save(User): it evicts");
    }

    interface Finder {
        void find();
    }

    static class Doubtful {
        @Cacheable("byId")
        public void byId(long id) {}

        @Cacheable("byLogin")
        public void byLogin(String login) {}

        @CacheEvict({"byId", "byLogin"})
        public void remove(long id) {}

        @CachePut("byId")
        public void save(User user) {}
    }

    @Test
    void aPutThatIsNeverReadAndAKeyForOneOfTwoCachesAreWarnings() {
        assertThat(warningOf(runner.withBean(Doubtful.class)))
                .contains(
                        "remove(long): it evicts a key that is Long, which equals no key of the cache \"byLogin\"",
                        "save(User): it puts a key that is User");
    }
}
