/** A workflow's jobs, with their dependencies in both directions. */
export class Graph {
  /** @type {Map<string, Step>} */
  steps = new Map();
  /** Grows whenever a job or a dependency is added or removed. */
  shape = 0;
  /** @type {Map<string, string[]>} */
  #dependants = new Map();

  /** @param {Step[]} changed */
  merge(changed) {
    const isReshaped = changed.some((step) => this.steps.get(step.name)?.dependsOn.join() !== step.dependsOn.join());
    for (const step of changed) {
      this.steps.set(step.name, step);
    }
    if (isReshaped) {
      this.shape++;
      this.#dependants = new Map([...this.steps.keys()].map((name) => [name, []]));
      for (const { name, dependsOn } of this.steps.values()) {
        for (const prerequisite of dependsOn) {
          this.dependants(prerequisite).push(name);
        }
      }
    }
  }

  /** @param {string} name */
  prerequisites(name) {
    return this.steps.get(name)?.dependsOn ?? [];
  }

  /** @param {string} name */
  dependants(name) {
    return this.#dependants.get(name) ?? [];
  }

  /**
   * So many jobs, by their distance from one. Unconnected ones come last.
   * @param {string} centre
   * @param {number} most
   */
  nearest(centre, most) {
    const found = new Set([centre]);
    const add = (/** @type {Iterable<string>} */ names) => {
      for (const name of names) {
        if (found.size < most) {
          found.add(name);
        }
      }
    };
    for (const name of found) {
      add(this.prerequisites(name));
      add(this.dependants(name));
    }
    add(this.steps.keys());
    return found;
  }

  /** The jobs by the length of their longest chain of prerequisites. */
  layers() {
    const unmet = new Map([...this.steps.values()].map(({ name, dependsOn }) => [name, dependsOn.length]));
    const isFreed = (/** @type {string} */ name) => unmet.set(name, (unmet.get(name) ?? 0) - 1).get(name) === 0;
    const layers = [];
    let layer = [...unmet.keys()].filter((name) => unmet.get(name) === 0);
    while (layer.length > 0) {
      layers.push(layer);
      layer = layer.flatMap((name) => this.dependants(name).filter(isFreed));
    }
    return layers;
  }
}
