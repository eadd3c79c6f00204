package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static dev.lru.invalidation.redis.Node.HASTY;
import static dev.lru.invalidation.redis.Node.PATIENT;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.cluster.SlotHash;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.data.redis.connection.RedisClusterConfiguration;

/** One cluster of three masters, which each test leaves whole. The first owns the channel's slot. */
class ClusterTest {

    private static final int SLOT = SlotHash.getSlot(Node.CHANNEL);
    private static final int PUBLISH_PACKET = 4;
    private static final Deployment CLUSTER = new Deployment();
    private static final List<RedisServer> masters = new ArrayList<>();

    @RegisterExtension
    final Deployment deployment = new Deployment();

    @BeforeAll
    static void formTheCluster() throws IOException {
        for (String slots : List.of("2 16383", "0 0", "1 1")) {
            RedisServer master = CLUSTER.clusterNode();
            assertThat(master.command("CLUSTER ADDSLOTSRANGE " + slots)).isEqualTo("+OK");
            master.command("CLUSTER SET-CONFIG-EPOCH " + (masters.size() + 1));
            for (RedisServer other : masters) {
                String bus = lastLine(other.command("CONFIG GET cluster-port"));
                master.command("CLUSTER MEET " + ReservedPort.HOST + " " + other.port() + " " + bus);
            }
            masters.add(master);
        }
        masters.forEach(master -> master.awaitReply("CLUSTER INFO", "cluster_slots_ok:16384"));
    }

    @AfterAll
    static void stopTheCluster() throws Exception {
        CLUSTER.close();
    }

    @Test
    void instancesMeetOnOneNodeSoABusThatDropsMessagesLosesNone() throws IOException {
        onEveryMaster("DEBUG DROP-CLUSTER-PACKET-FILTER " + PUBLISH_PACKET);
        deployment.own(() -> onEveryMaster("DEBUG DROP-CLUSTER-PACKET-FILTER -1"));
        Node one = seededWith(masters.get(1), PATIENT).awaitUp();
        Node other = seededWith(masters.get(2), PATIENT).awaitUp();
        Node toldOfNoCluster = deployment.node(masters.get(2).port(), PATIENT).awaitUp();

        one.assertReaches(other);
        other.assertReaches(toldOfNoCluster);
        toldOfNoCluster.assertReaches(one);
        masters.get(0).awaitSubscribers(3);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void onANodeThatIsCutFromItsPeersAnInstanceIsCutOffUntilTheyReturn(CapturedOutput output) throws Exception {
        Node node = seededWith(masters.get(0), HASTY).awaitUp();

        for (RedisServer peer : masters.subList(1, 3)) {
            peer.pause();
            deployment.own(peer::resume);
        }
        eventually(() -> assertThat(output).contains("cut off from the majority of its cluster"));
        node.fill("a").awaitKeys();
        assertThat(node.link().isUp()).isFalse();
        for (RedisServer peer : masters.subList(1, 3)) {
            peer.resume();
        }

        node.awaitUp();
        masters.forEach(master -> master.awaitReply("CLUSTER INFO", "cluster_slots_ok:16384"));
    }

    @Test
    void anInstanceFollowsTheSlotAndMakesGoodWhatTheFormerOwnerConfirmed() throws IOException {
        onEveryMaster("DEBUG DROP-CLUSTER-PACKET-FILTER " + PUBLISH_PACKET);
        deployment.own(() -> onEveryMaster("DEBUG DROP-CLUSTER-PACKET-FILTER -1"));
        Node writer = seededWith(masters.get(0), Duration.ofSeconds(5)).awaitUp();

        giveTheSlotTo(masters.get(1));
        deployment.own(() -> giveTheSlotTo(masters.get(0)));
        Node reader = seededWith(masters.get(1), PATIENT).awaitUp().fill("a");
        writer.books().evictEverywhere("a");

        reader.awaitKeys();
        masters.get(1).awaitSubscribers(2);
        writer.awaitUp().assertReaches(reader);
    }

    private Node seededWith(RedisServer seed, Duration maxStaleness) {
        return deployment.node(new RedisClusterConfiguration(List.of(seed.address())), maxStaleness);
    }

    private static void giveTheSlotTo(RedisServer owner) throws IOException {
        owner.command("CLUSTER BUMPEPOCH");
        String id = lastLine(owner.command("CLUSTER MYID"));
        String assign = "CLUSTER SETSLOT " + SLOT + " NODE " + id;
        assertThat(owner.command(assign)).isEqualTo("+OK");
        onEveryMaster(assign);
    }

    private static void onEveryMaster(String command) throws IOException {
        for (RedisServer master : masters) {
            assertThat(master.command(command)).isEqualTo("+OK");
        }
    }

    private static String lastLine(String reply) {
        return reply.substring(reply.lastIndexOf('\n') + 1);
    }
}
