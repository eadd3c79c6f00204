package dev.lru.compatibility;

import static org.hibernate.annotations.CacheConcurrencyStrategy.READ_WRITE;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.annotations.ParamDef;
import org.hibernate.annotations.SQLRestriction;

@Entity
@Cache(usage = READ_WRITE)
@SQLRestriction("wall >= 0")
@FilterDef(name = "onWall", parameters = @ParamDef(name = "wall", type = Integer.class), applyToLoadByKey = true)
@Filter(name = "onWall", condition = "wall = :wall")
class Poster {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    int wall;
}
