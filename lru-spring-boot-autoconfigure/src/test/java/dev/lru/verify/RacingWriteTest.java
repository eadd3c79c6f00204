package dev.lru.verify;

import static dev.lru.verify.CheckOutcome.DISCARDED;
import static dev.lru.verify.CheckOutcome.WRONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.lru.cache.internal.CacheInternals;
import dev.lru.freshness.Work;
import dev.lru.freshness.guard.Replica;
import dev.lru.freshness.ledger.Labels;
import dev.lru.invalidation.SharedCaches;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** A mismatch that a write may explain is no finding. */
class RacingWriteTest extends CheckedApplication {

    private Object find() {
        return Work.unchecked(() -> catalogue.find(1, read));
    }

    private Object changeAndFindElsewhere() throws Exception {
        source = "new";
        return Work.elsewhere(this::find);
    }

    @Test
    void anEvictDuringTheCheck() throws Exception {
        start();
        find();

        Object found = catalogue.find(1, () -> Work.elsewhere(() -> catalogue.evict(1, () -> "new")));

        assertThat(found).isEqualTo("old");
        assertThat(summary().counts()).containsOnly(entry(DISCARDED, 1L));
    }

    @Test
    void aWriteWhoseMethodIsStillRunning() throws Exception {
        start();
        find();

        catalogue.evict(1, this::changeAndFindElsewhere);

        assertThat(summary().counts()).containsOnly(entry(DISCARDED, 1L));
    }

    @Test
    void aWriteWhosePublisherIsStillRunning() {
        start();
        find();

        catalogue.evictLater(1, Mono.fromCallable(this::changeAndFindElsewhere)).block();

        assertThat(summary().counts()).containsOnly(entry(DISCARDED, 1L));
    }

    @Test
    void aRunningWriteThatWillEvictATag() throws Exception {
        start();
        catalogue.page(1, read);

        catalogue.evictPages(() -> Work.elsewhere(() -> catalogue.page(1, () -> "new")));

        assertThat(summary("pages").counts()).containsOnly(entry(DISCARDED, 1L));
    }

    @Test
    void aTransactionThatHasYetToEvict() {
        start();
        find();

        transaction().executeWithoutResult(status -> {
            Work.unchecked(this::changeAndFindElsewhere);
            manager().getCache("items").evict(1);
        });

        assertThat(summary().counts()).containsOnly(entry(DISCARDED, 1L));
    }

    @Test
    void anEvictByHandWithinASecondOfTheCommit() {
        findAWrongValueAmongSampledHits();

        clock.advance(Duration.ofMillis(999));
        assertThat(summary().counts()).isEmpty();
        manager().getCache("items").evict(1);

        assertThat(summary().counts()).containsOnly(entry(DISCARDED, 1L));
    }

    @Test
    void aSampledHitIsWrongIfNoEvictFollowsInASecond() {
        findAWrongValueAmongSampledHits();

        clock.advance(Duration.ofSeconds(1));

        assertThat(summary().counts()).containsOnly(entry(WRONG, 1L));
    }

    private void findAWrongValueAmongSampledHits() {
        start("lru.defaults.verify=50%");
        find();
        source = "new";
        Work.until(() -> find().equals("new"));
    }

    @Test
    void aRunningWriteThatEvictsAnotherKeyOnlyDelaysTheFinding() throws Exception {
        start();
        find();

        catalogue.evict(2, () -> {
            assertThat(changeAndFindElsewhere()).isEqualTo("new");
            assertThat(summary().counts()).isEmpty();
            return null;
        });

        assertThat(summary().counts()).containsOnly(entry(WRONG, 1L));
    }

    @Test
    void aTransactionThatHasEvictedRunsNoCheck() {
        start();
        find();

        transaction().executeWithoutResult(status -> {
            manager().getCache("items").evict(2);
            find();
        });

        assertThat(runs).hasValue(1);
        assertThat(summary().counts()).containsOnly(entry(DISCARDED, 1L));
    }

    @Test
    void aTransactionThatRollsItsChangeBack() {
        start();
        find();

        transaction().executeWithoutResult(status -> {
            source = "undone";
            assertThat(find()).isEqualTo("old");
            status.setRollbackOnly();
        });

        assertThat(cached(1)).isEqualTo("old");
        assertThat(summary().counts()).containsOnly(entry(DISCARDED, 1L));
    }

    @Test
    void aMismatchInATransactionThatCommitsWithNoEvictIsFoundAfterwards() {
        start();
        find();
        source = "new";

        transaction().executeWithoutResult(status -> find());

        Work.until(() -> cached(1) == null);
        assertThat(summary().counts()).containsOnly(entry(WRONG, 1L));
    }

    @Test
    void aReadOnlyTransactionGetsTheFreshValueAtOnce() {
        start();
        find();
        source = "new";
        TransactionTemplate readOnly = transaction();
        readOnly.setReadOnly(true);

        readOnly.executeWithoutResult(status -> {
            assertThat(find()).isEqualTo("new");
            assertThat(summary().counts()).containsOnly(entry(WRONG, 1L));
        });
    }

    @Test
    void aSnapshotThatIsOlderThanTheEntry() {
        start();
        TransactionTemplate readOnly = transaction();
        readOnly.setReadOnly(true);

        readOnly.executeWithoutResult(status -> {
            Work.unchecked(() -> Work.elsewhere(() -> {
                catalogue.evict(1, () -> null);
                return catalogue.find(1, () -> "new");
            }));
            assertThat(find()).isEqualTo("new");
        });

        assertThat(summary().counts()).containsOnly(entry(DISCARDED, 1L));
    }

    @Test
    void anEvictionThatIsOnItsWayFromAPeer() {
        start("lru.redis.max-staleness=1h");
        SharedCaches peers = new SharedCaches(Duration.ofDays(1));
        Replica replica = CacheInternals.of(manager()).share(peers);
        find();
        source = "new";
        find();
        assertThat(summary().counts()).isEmpty();

        replica.evict(Labels.of(Labels.sectionOf("items"), peers.digest("items")), peers.digest(1));

        assertThat(summary().counts()).containsOnly(entry(DISCARDED, 1L));
    }

    @Test
    void withPeersAFindingComesOnceNoEvictionCanBeOnItsWay() throws Exception {
        start("lru.redis.max-staleness=200ms");
        CacheInternals.of(manager()).share(new SharedCaches(Duration.ofDays(1)));
        find();
        source = "new";
        find();

        assertThat(context.getBean(Verifier.class).takeFindings()).hasSize(1);
    }
}
