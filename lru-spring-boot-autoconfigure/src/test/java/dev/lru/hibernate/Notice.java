package dev.lru.hibernate;

import static org.hibernate.annotations.CacheConcurrencyStrategy.READ_WRITE;

import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.annotations.ParamDef;
import org.hibernate.annotations.SQLRestriction;

/** Hidden by a restriction, and by a filter that also applies to a load by id. */
@Entity
@Cache(usage = READ_WRITE)
@SQLRestriction("not withdrawn")
@FilterDef(name = "audience", parameters = @ParamDef(name = "levels", type = Integer.class), applyToLoadByKey = true)
@Filter(name = "audience", condition = "level in (:levels)")
class Notice {

    @Id
    Long id;

    int level;

    boolean withdrawn;

    @ManyToOne(fetch = FetchType.LAZY)
    Board board;
}
