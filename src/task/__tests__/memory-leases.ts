import { Leases } from '../../notebook/leases';

const RIVALS = {
  drive: ['drive', 'take-over'],
  save: ['save'],
  'take-over': ['take-over']
};

/** The companion's register, in memory. */
export class MemoryRegister {
  claims = [];
  holders = [];

  connect(host = 'page') {
    const leases = new MemoryLeases(this, `holder-${this.holders.length}`);
    leases.host = host;
    this.holders.push(leases);
    return leases;
  }

  declare({ holder, host }, wishes) {
    const same = a => b =>
      a.notebook === b.notebook && a.kind === b.kind && a.task === b.task;
    const kept = this.claims.filter(
      it => it.holder !== holder || wishes.some(same(it))
    );
    for (const wish of wishes) {
      const inTheWay = it =>
        it.holder === holder
          ? same(wish)(it)
          : it.notebook === wish.notebook &&
            RIVALS[wish.kind]?.includes(it.kind);
      if (!kept.some(inTheWay)) {
        kept.push({ ...wish, holder, host });
      }
    }
    this.claims = kept;
    this.holders.forEach(it => it.receive(this.claims));
  }
}

class MemoryLeases extends Leases {
  host;

  constructor(
    private register,
    holder
  ) {
    super(holder);
  }

  async declare() {
    this.register.declare(this, this.wishes);
  }
}
