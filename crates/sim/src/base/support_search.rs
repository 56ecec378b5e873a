//! Finds what a cut has parted from the ground, at a cost that follows the cut.
//!
//! One search starts at each side of the cut. They advance in lock-step and merge when they meet,
//! so around a harmless cut they all become one within a few nodes.

/// What a cut has done to its sides.
pub(crate) struct Cut<N> {
    /// The nodes that no longer lead to an anchor.
    pub loose: Vec<N>,
    /// A node of the one part that is not known to.
    pub undecided: Option<N>,
}

/// A graph in which some nodes hold up the rest.
pub(crate) trait SupportGraph {
    type Node: Copy;

    fn is_anchor(&self, node: Self::Node) -> bool;

    /// A number that the graph keeps for the search, zero in a new node.
    fn mark(&mut self, node: Self::Node) -> &mut u64;

    /// Calls `visit` with each neighbour, its mark, and whether it is an anchor.
    fn neighbours(&mut self, node: Self::Node, visit: impl FnMut(Self::Node, &mut u64, bool));
}

#[derive(Clone, Debug)]
struct Front<N> {
    /// The front that this one was merged into, or itself.
    leader: usize,
    grounded: bool,
    /// Every node reached; those from `head` on are still to be expanded.
    nodes: Vec<N>,
    head: usize,
}

/// Buffers that are reused from one cut to the next.
#[derive(Clone, Debug)]
pub(crate) struct SupportSearch<N> {
    fronts: Vec<Front<N>>,
    /// Marks up to this are from earlier cuts. Above it, they name a front.
    epoch: u64,
    met: Vec<usize>,
}

impl<N> Default for SupportSearch<N> {
    fn default() -> Self {
        Self { fronts: Vec::new(), epoch: 0, met: Vec::new() }
    }
}

impl<N: Copy> SupportSearch<N> {
    /// Finds the nodes that no longer lead to an anchor.
    ///
    /// `still_anchored` promises that at least one of `sides` does. That holds after a single cut
    /// which took no anchor away, and lets the last search stop without finding the ground. Otherwise that
    /// goes on for `patience` nodes, which suits a caller that has a faster way to finish a long one.
    pub fn cut(
        &mut self,
        graph: &mut impl SupportGraph<Node = N>,
        sides: &[N],
        still_anchored: bool,
        patience: usize,
    ) -> Cut<N> {
        let first_mark = self.epoch + 1;
        self.epoch += sides.len() as u64;
        for (index, &side) in sides.iter().enumerate() {
            if index == self.fronts.len() {
                self.fronts.push(Front { leader: 0, grounded: false, nodes: Vec::new(), head: 0 });
            }
            let front = &mut self.fronts[index];
            (front.leader, front.grounded, front.head) = (index, graph.is_anchor(side), 0);
            front.nodes.clear();
            front.nodes.push(side);
            *graph.mark(side) = first_mark + index as u64;
        }

        let mut running: Vec<usize> = (0..sides.len()).collect();
        let mut ground_found = false;
        let mut loose = Vec::new();
        let mut last_search_nodes = 0;
        loop {
            running.retain(|&index| {
                let front = &self.fronts[index];
                let leads = front.leader == index;
                ground_found |= front.grounded;
                if leads && !front.grounded && front.head == front.nodes.len() {
                    loose.extend_from_slice(&front.nodes);
                }
                leads && front.is_running()
            });
            match running[..] {
                [] => return Cut { loose, undecided: None },
                [_] if still_anchored && !ground_found => return Cut { loose, undecided: None },
                [last] if last_search_nodes == patience => {
                    return Cut { loose, undecided: Some(self.fronts[last].nodes[0]) };
                }
                [last] => {
                    last_search_nodes += 1;
                    self.advance(graph, last, first_mark);
                }
                _ => {
                    for &index in &running {
                        self.advance(graph, index, first_mark);
                    }
                }
            }
        }
    }

    /// Frees the buffers, after a search from very many sides.
    pub fn release(&mut self) {
        self.fronts = Vec::new();
    }

    /// Expands one node, and takes over the fronts that it touches.
    fn advance(&mut self, graph: &mut impl SupportGraph<Node = N>, index: usize, first_mark: u64) {
        let front = &mut self.fronts[index];
        if front.leader != index || !front.is_running() {
            return;
        }
        let own_mark = first_mark + index as u64;
        front.head += 1;
        graph.neighbours(front.nodes[front.head - 1], |node, mark, anchor| {
            if *mark == own_mark {
            } else if *mark < first_mark {
                *mark = own_mark;
                front.nodes.push(node);
                front.grounded |= anchor;
            } else {
                self.met.push((*mark - first_mark) as usize);
            }
        });
        while let Some(mut other) = self.met.pop() {
            while self.fronts[other].leader != other {
                other = self.fronts[other].leader;
            }
            if let Ok([front, other]) = self.fronts.get_disjoint_mut([index, other]) {
                other.leader = index;
                front.absorb(other);
            }
        }
    }
}

impl<N: Copy> Front<N> {
    fn is_running(&self) -> bool {
        !self.grounded && self.head < self.nodes.len()
    }

    fn absorb(&mut self, other: &mut Self) {
        self.grounded |= other.grounded;
        // Copy the shorter list. Its finished nodes are expanded again, which finds nothing new.
        if other.nodes.len() > self.nodes.len() {
            std::mem::swap(&mut self.nodes, &mut other.nodes);
            std::mem::swap(&mut self.head, &mut other.head);
        }
        self.nodes.extend_from_slice(&other.nodes);
    }
}
