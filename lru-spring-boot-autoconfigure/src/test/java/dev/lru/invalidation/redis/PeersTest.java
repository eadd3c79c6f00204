package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static dev.lru.invalidation.redis.Node.HASTY;
import static dev.lru.invalidation.redis.Node.PATIENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.freshness.guard.Peers;
import dev.lru.invalidation.Connector;
import dev.lru.invalidation.LinkEvent;
import dev.lru.invalidation.MemoryReplica;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.security.core.userdetails.User;

/** What the link promises to the caches, over a real server. */
class PeersTest {

    @RegisterExtension
    final Deployment deployment = new Deployment();

    private RedisServer redis;
    private Node patient;

    @BeforeEach
    void start() throws IOException {
        redis = deployment.redis();
        patient = join();
    }

    @Test
    void aTagEvictsTheEntriesThatHaveItAndNoOther() throws IOException {
        Cable cable = deployment.cableTo(redis);
        Node writer = deployment.node(cable.port(), PATIENT).awaitUp();
        patient.books().fill("a", "value", "tenant:1");
        patient.books().fill("b", "value", "tenant:2");
        patient.books().fill("c", "value", "tenant:2", "tenant:1");

        writer.peers().labelEvicted(writer.peers().digest("tenant:1"));

        patient.awaitKeys("b");
        writer.assertReaches(patient);
        assertThat(cable.sent()).doesNotContain("tenant");
        assertThat(writer.link().count(LinkEvent.TAG_SENT)).isOne();
        assertThat(patient.link().count(LinkEvent.TAG_RECEIVED)).isOne();
        assertThat(patient.link().count(LinkEvent.SAFETY_CLEAR)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "2, 1"})
    void aReadBetweenTheMessagesOfOneCommitLeavesNoOldRowInAnOuterCache(long inner, long outer) {
        int rows = 9_000;
        Set<Long> oldInInner = ConcurrentHashMap.newKeySet();
        Set<Long> oldInOuter = ConcurrentHashMap.newKeySet();
        LongStream.rangeClosed(1, rows).forEach(oldInInner::add);
        Node reader = start(PATIENT, peers -> new MemoryReplica(peers) {
            @Override
            public void evict(long cache, long key) {
                (cache == inner ? oldInInner : oldInOuter).remove(key);
                // A reader comes at the worst moment, and loads through the inner cache.
                if (oldInInner.contains(key)) {
                    oldInOuter.add(key);
                }
            }
        });
        CompletableFuture<Void> stalled = new CompletableFuture<>();
        CompletableFuture<Void> committed = new CompletableFuture<>();
        AtomicBoolean stalling = new AtomicBoolean();
        Node writer = start(redis.port(), PATIENT, method -> {
            if (stalling.get()) {
                stalled.complete(null);
                committed.join();
            }
        });
        stalling.set(true);
        writer.peers().cleared(3);
        stalled.join();

        // An evict in a transaction travels at once, and again after Hibernate has evicted at the commit.
        for (long cache : List.of(outer, inner, outer)) {
            LongStream.rangeClosed(1, rows).forEach(row -> writer.peers().written(cache, row));
        }
        writer.peers().labelEvicted(1);
        committed.complete(null);

        eventually(() -> assertThat(reader.link().count(LinkEvent.TAG_RECEIVED)).isOne());
        assertThat(oldInInner).isEmpty();
        assertThat(oldInOuter.size()).isZero();
        assertThat(reader.link().count(LinkEvent.SAFETY_CLEAR)).isZero();
    }

    @Test
    void aPutAfterAMissSparesOnlyACopyThatIsProvablyTheSame() {
        Node writer = join();
        Object opaque = new Object();
        patient.books().putAfterMiss("same", user("word"));
        patient.books().putAfterMiss("changed", user("old word"));
        patient.books().putAfterMiss("opaque", opaque);
        patient.books().putAfterMiss("refilled", user("word"));
        patient.books().fill("refilled", user("old word"));
        awaitReceived(writer, 4);

        writer.books().putAfterMiss("same", user("word"));
        writer.books().putAfterMiss("changed", user("new word"));
        writer.books().putAfterMiss("opaque", opaque);
        writer.books().putAfterMiss("refilled", user("word"));

        awaitReceived(patient, 4);
        assertThat(patient.books().keys()).containsExactly("same");
    }

    @Test
    void twoInstancesThatGetAndThenPutLoadOnceEach() {
        Node other = join();
        int loads = 0;

        for (int read = 0; read < 40; read++) {
            Node node = read % 2 == 0 ? patient : other;
            Node peer = read % 2 == 0 ? other : patient;
            if (!node.books().lookUp("ann")) {
                long received = peer.link().count(LinkEvent.KEY_RECEIVED);
                loads++;
                node.books().putAfterMiss("ann", user("word"));
                awaitReceived(peer, received + 1);
            }
        }

        assertThat(loads).isEqualTo(2);
    }

    @Test
    void whileTheReceiverDoesNotRunALookupPastTheBoundClears() throws InterruptedException {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        Node reader = start(HASTY, peers -> new MemoryReplica(peers) {
            @Override
            public void evict(long cache, long key) {
                stuck.complete(null);
                released.join();
            }
        });
        deployment.own(() -> released.complete(null));
        patient.books().evictEverywhere("a");
        stuck.join();
        reader.fill("a");

        // The bound is in real time.
        Thread.sleep(HASTY.toMillis());

        assertThat(reader.books().keys()).containsExactly("a");
        assertThat(reader.books().lookUp("a")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"connect", "verifyServer", "subscribe", "publish", "close"})
    void anErrorEndsNoSenderAndLosesNoEviction(String method) throws IOException {
        AtomicReference<String> failing = new AtomicReference<>();
        Cable cable = deployment.cableTo(redis);
        Node writer = start(cable.port(), HASTY, called -> {
            if (called.equals(failing.get())) {
                failing.set(null);
                throw new OutOfMemoryError("thrown by the test");
            }
        });
        patient.fill("a", "b");

        failing.set(method);
        cable.dropSockets();
        writer.books().evictEverywhere("a");

        eventually(() -> assertThat(failing).hasValue(null));
        patient.awaitKeys("b");
        writer.awaitUp().assertReaches(patient);
    }

    @Test
    void anErrorEndsNoReceiverAndLeavesNothingStale() {
        AtomicBoolean failing = new AtomicBoolean(true);
        Node reader = start(PATIENT, peers -> new MemoryReplica(peers) {
            @Override
            public void evict(long cache, long key) {
                if (failing.getAndSet(false)) {
                    throw new OutOfMemoryError("thrown by the test");
                }
                super.evict(cache, key);
            }
        });
        reader.fill("a");

        patient.books().evictEverywhere("a");

        reader.awaitKeys();
        patient.assertReaches(reader);
    }

    /** @param beforeCall is given the name of each method that the node calls on its connector or a connection */
    private Node start(int port, Duration maxStaleness, Consumer<String> beforeCall) {
        var settings = new RedisStandaloneConfiguration(ReservedPort.HOST, port);
        return deployment
                .own(Node.start(
                        settings,
                        maxStaleness,
                        MemoryReplica::new,
                        connector -> watched(Connector.class, connector, beforeCall)))
                .awaitUp();
    }

    private static <T> T watched(Class<T> type, T target, Consumer<String> beforeCall) {
        return type.cast(new ProxyFactory(type, (MethodInterceptor) call -> {
                    beforeCall.accept(call.getMethod().getName());
                    Object result =
                            AopUtils.invokeJoinpointUsingReflection(target, call.getMethod(), call.getArguments());
                    return result instanceof Connector.Connection connection
                            ? watched(Connector.Connection.class, connection, beforeCall)
                            : result;
                })
                .getProxy());
    }

    private static void awaitReceived(Node node, long keys) {
        eventually(() -> assertThat(node.link().count(LinkEvent.KEY_RECEIVED)).isEqualTo(keys));
    }

    private static Object user(String password) {
        return User.withUsername("ann").password(password).roles("READER").build();
    }

    private Node join() {
        return deployment.node(redis.port(), PATIENT).awaitUp();
    }

    private Node start(Duration maxStaleness, Function<Peers, MemoryReplica> replica) {
        var settings = new RedisStandaloneConfiguration(ReservedPort.HOST, redis.port());
        return deployment
                .own(Node.start(settings, maxStaleness, replica, connector -> connector))
                .awaitUp();
    }
}
