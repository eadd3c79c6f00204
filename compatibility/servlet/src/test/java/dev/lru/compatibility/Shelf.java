package dev.lru.compatibility;

import static org.hibernate.annotations.CacheConcurrencyStrategy.READ_WRITE;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Set;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.NaturalIdCache;

@Entity
@Cache(usage = READ_WRITE)
@NaturalIdCache
class Shelf {

    @Embeddable
    record Place(String room, int number) implements Serializable {}

    static final Place PLACE = new Place("study", 1);

    @EmbeddedId
    Place place = PLACE;

    @NaturalId(mutable = true)
    String label = "old";

    String colour = "old";

    @ElementCollection
    @Cache(usage = READ_WRITE)
    Set<String> topics = new HashSet<>(Set.of("old"));
}
