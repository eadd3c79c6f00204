package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static dev.lru.invalidation.redis.Node.HASTY;
import static dev.lru.invalidation.redis.Node.PATIENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.invalidation.LinkEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

/** A server that echoes an instance's messages, but is not the master. */
@ExtendWith(OutputCaptureExtension.class)
class FailoverTest {

    @RegisterExtension
    final Deployment deployment = new Deployment();

    @Test
    void afterFailoverAnInstanceIsCutOffUntilItReachesTheNewMaster(CapturedOutput output) throws IOException {
        RedisServer former = deployment.master();
        RedisServer promoted = deployment.replicaOf(former);
        Cable name = deployment.cableTo(former);
        Node writer = deployment.node(name.port(), HASTY).awaitUp();

        assertThat(former.command("FAILOVER")).isEqualTo("+OK");
        promoted.awaitReply("ROLE", "master");
        writer.awaitDown();
        Node reader = deployment.node(promoted.port(), PATIENT).awaitUp().fill("a");
        writer.books().evictEverywhere("a");
        writer.fill("b").awaitKeys();
        assertThat(writer.link().isUp()).isFalse();
        assertThat(writer.link().waiting()).isOne();
        assertThat(reader.books().keys()).containsExactly("a");
        assertThat(output).containsOnlyOnce("is a replica");

        name.switchTo(promoted);

        reader.awaitKeys();
        writer.awaitUp().assertReaches(reader);
    }

    @Test
    void anEvictThatOnlyTheFormerMasterConfirmedIsMadeGoodAtAStop() throws IOException {
        RedisServer former = deployment.master();
        RedisServer promoted = deployment.replicaOf(former);
        Cable name = deployment.cableTo(former);
        Node writer = deployment.node(name.port(), PATIENT).awaitUp();
        former.command("FAILOVER");
        promoted.awaitReply("ROLE", "master");
        name.switchTo(promoted);
        Node reader = deployment.node(name.port(), PATIENT).awaitUp().fill("a");

        writer.books().evictEverywhere("a");
        eventually(() -> assertThat(writer.link().count(LinkEvent.KEY_SENT)).isOne());
        assertThat(reader.books().keys()).containsExactly("a");
        writer.link().stop();

        reader.awaitKeys();
    }

    @Test
    void aUserWhoMayOnlyPublishAndSubscribeTellsAMasterFromAReplica(CapturedOutput output) throws IOException {
        RedisServer master = deployment.master();
        RedisServer replica = deployment.replicaOf(master);

        Node onMaster = restricted(master).awaitUp();
        Node onReplica = restricted(replica);

        onMaster.assertReaches(restricted(master).awaitUp());
        eventually(() -> assertThat(output).contains(replica.address() + " is a replica"));
        assertThat(onReplica.link().isUp()).isFalse();
        assertThat(output).doesNotContain("neither HELLO nor ROLE");
    }

    @Test
    void aReplicaIsNamedAsTheCauseThoughAnotherFailureCameFirst(CapturedOutput output) throws IOException {
        RedisServer dead = deployment.redis();
        RedisServer replica = deployment.replicaOf(deployment.master());
        Cable name = deployment.cableTo(dead);
        dead.kill();
        deployment.node(name.port(), HASTY);
        eventually(() -> assertThat(output).contains("out of touch"));

        name.switchTo(replica);

        eventually(() -> assertThat(output).contains("is a replica"));
    }

    @Test
    void aServerWithoutHelloIsAskedForItsRole(CapturedOutput output) throws IOException {
        RedisServer replica = deployment.replicaOf(deployment.master(), "--rename-command", "HELLO", "");

        Node node = deployment.node(replica.port(), PATIENT);

        eventually(() -> assertThat(output).contains("is a replica"));
        assertThat(node.link().isUp()).isFalse();
    }

    @Test
    void aServerThatHidesItsRoleWorksWithOneWarning(CapturedOutput output) throws IOException {
        RedisServer proxy = deployment.redis("--rename-command", "HELLO", "", "--rename-command", "ROLE", "");

        deployment.node(proxy.port(), PATIENT).awaitUp().close();

        assertThat(output).containsOnlyOnce("neither HELLO nor ROLE");
    }

    @Test
    void anInstanceFollowsTheSentinelThoughTheFormerMasterStillCallsItselfMaster() throws IOException {
        RedisServer former = deployment.master("--rename-command", "SLAVEOF", "", "--rename-command", "REPLICAOF", "");
        RedisServer promoted = deployment.replicaOf(former);
        RedisServer sentinel = sentinelOf(former);
        Node writer = through(HASTY, sentinel).awaitUp();

        sentinel.awaitReply("SENTINEL FAILOVER main", "+OK");
        sentinel.awaitReply("SENTINEL GET-MASTER-ADDR-BY-NAME main", "" + promoted.port());
        Node reader = through(PATIENT, sentinel).awaitUp().fill("a");
        writer.books().evictEverywhere("a");

        reader.awaitKeys();
        promoted.awaitSubscribers(2);
        writer.awaitUp().assertReaches(reader);
        assertThat(former.command("ROLE")).contains("master");
    }

    @Test
    void aSentinelWithoutAQuorumIsNotBelievedAndAnotherIsAsked(CapturedOutput output) throws IOException {
        RedisServer master = deployment.redis();
        RedisServer lonely = sentinelOf(master);
        RedisServer other = sentinelOf(master);
        lonely.command("SENTINEL SET main quorum 3");
        Node node = through(HASTY, lonely, other).awaitUp();

        other.command("SENTINEL SET main quorum 3");
        node.awaitDown();
        eventually(() -> assertThat(output).contains("NOQUORUM"));
        lonely.command("SENTINEL SET main quorum 1");

        node.awaitUp();
    }

    @Test
    void theLossOfTheSentinelInUseDropsNoSubscription() throws IOException {
        RedisServer master = deployment.redis();
        RedisServer one = sentinelOf(master);
        RedisServer other = sentinelOf(master);
        Cable toOne = deployment.cableTo(one);
        Cable toOther = deployment.cableTo(other);
        Set<String> sentinels =
                Set.of(ReservedPort.HOST + ":" + toOne.port(), ReservedPort.HOST + ":" + toOther.port());
        Node node = deployment
                .node(new RedisSentinelConfiguration("main", sentinels), Duration.ofSeconds(15))
                .awaitUp();
        Cable used = toOne.sent().isEmpty() ? toOther : toOne;
        Cable spare = used == toOne ? toOther : toOne;

        used.close();

        eventually(() -> assertThat(spare.sent()).contains("get-master-addr-by-name"));
        assertThat(node.link().isUp()).isTrue();
        assertThat(node.link().count(LinkEvent.SAFETY_CLEAR)).isZero();
    }

    private Node restricted(RedisServer redis) throws IOException {
        assertThat(redis.command("ACL SETUSER link on >word resetchannels &lru:* -@all +publish +subscribe"))
                .isEqualTo("+OK");
        var settings = new RedisStandaloneConfiguration(ReservedPort.HOST, redis.port());
        settings.setUsername("link");
        settings.setPassword("word");
        return deployment.node(settings, PATIENT);
    }

    private RedisServer sentinelOf(RedisServer master) throws IOException {
        return deployment.redis("--sentinel", "monitor", "main", ReservedPort.HOST, "" + master.port(), "1");
    }

    private Node through(Duration maxStaleness, RedisServer... sentinels) {
        Set<String> addresses = Stream.of(sentinels).map(RedisServer::address).collect(Collectors.toSet());
        return deployment.node(new RedisSentinelConfiguration("main", addresses), maxStaleness);
    }
}
