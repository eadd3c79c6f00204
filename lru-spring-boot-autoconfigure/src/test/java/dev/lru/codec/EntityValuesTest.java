package dev.lru.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.Hibernate;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;

class EntityValuesTest {

    private final ValueCodec codec = new ValueCodec(getClass().getClassLoader());

    @Entity(name = "Shelf")
    static class Shelf {
        @Id
        long id = 1;

        String name = "Poetry";

        @OneToMany(mappedBy = "shelf")
        List<Volume> volumes = new ArrayList<>();

        List<Volume> volumes() {
            return volumes;
        }
    }

    @Entity(name = "Volume")
    static class Volume {
        @Id
        long id = 2;

        @ManyToOne(fetch = FetchType.LAZY)
        Shelf shelf;
    }

    @Test
    void anEntityFitsOnceItsAssociationsAreLoadedAndNeverLoadsThem() {
        try (SessionFactory sessions = new Configuration()
                .addAnnotatedClass(Shelf.class)
                .addAnnotatedClass(Volume.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:entity-values")
                .setProperty("hibernate.hbm2ddl.auto", "create-drop")
                .buildSessionFactory()) {
            sessions.inTransaction(session -> {
                Volume volume = new Volume();
                volume.shelf = new Shelf();
                session.persist(volume.shelf);
                session.persist(volume);
            });
            sessions.inSession(session -> {
                Volume volume = session.find(Volume.class, 2L);
                assertLazy(volume, volume.shelf);
                assertLazy(volume, volume.shelf.volumes());
                Hibernate.initialize(volume.shelf.volumes());

                Volume back = (Volume) codec.decode(codec.encode(volume));
                List<?> all = (List<?>) codec.decode(codec.encode(volume.shelf.volumes()));

                assertThat(back.shelf).isExactlyInstanceOf(Shelf.class).hasFieldOrPropertyWithValue("name", "Poetry");
                assertThat(back.shelf.volumes)
                        .isExactlyInstanceOf(ArrayList.class)
                        .containsExactly(back);
                assertThat(((Volume) all.get(0)).shelf.volumes).isEqualTo(all);
            });
        }
    }

    private void assertLazy(Object entity, Object association) {
        assertThatExceptionOfType(UnfitValueException.class)
                .isThrownBy(() -> codec.encode(entity))
                .withMessageContaining("lazy association");
        assertThat(Hibernate.isInitialized(association)).isFalse();
    }
}
