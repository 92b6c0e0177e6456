"""arXiv's categories by the names that Zotero gives them as tags, such as "Mathematics - Number Theory"."""

import re

# Each archive's code and name, then those of its subjects.
_TAXONOMY = """
gr-qc General Relativity and Quantum Cosmology
math-ph Mathematical Physics
quant-ph Quantum Physics
hep-ex High Energy Physics - Experiment
hep-lat High Energy Physics - Lattice
hep-ph High Energy Physics - Phenomenology
hep-th High Energy Physics - Theory
nucl-ex Nuclear Experiment
nucl-th Nuclear Theory
astro-ph Astrophysics; CO Cosmology and Nongalactic Astrophysics; EP Earth and Planetary Astrophysics; GA Astrophysics
 of Galaxies; HE High Energy Astrophysical Phenomena; IM Instrumentation and Methods for Astrophysics; SR Solar and
 Stellar Astrophysics
cond-mat Condensed Matter; dis-nn Disordered Systems and Neural Networks; mes-hall Mesoscale and Nanoscale Physics;
 mtrl-sci Materials Science; other Other Condensed Matter; quant-gas Quantum Gases; soft Soft Condensed Matter;
 stat-mech Statistical Mechanics; str-el Strongly Correlated Electrons; supr-con Superconductivity
cs Computer Science; AI Artificial Intelligence; AR Hardware Architecture; CC Computational Complexity; CE Computational
 Engineering, Finance, and Science; CG Computational Geometry; CL Computation and Language; CR Cryptography and
 Security; CV Computer Vision and Pattern Recognition; CY Computers and Society; DB Databases; DC Distributed, Parallel,
 and Cluster Computing; DL Digital Libraries; DM Discrete Mathematics; DS Data Structures and Algorithms; ET Emerging
 Technologies; FL Formal Languages and Automata Theory; GL General Literature; GR Graphics; GT Computer Science and Game
 Theory; HC Human-Computer Interaction; IR Information Retrieval; IT Information Theory; LG Machine Learning;
 LG Learning; LO Logic in Computer Science; MA Multiagent Systems; MM Multimedia; MS Mathematical Software; NA Numerical
 Analysis; NE Neural and Evolutionary Computing; NI Networking and Internet Architecture; OH Other Computer Science;
 OS Operating Systems; PF Performance; PL Programming Languages; RO Robotics; SC Symbolic Computation; SD Sound;
 SE Software Engineering; SI Social and Information Networks; SY Systems and Control
econ Economics; EM Econometrics; GN General Economics; TH Theoretical Economics
eess Electrical Engineering and Systems Science; AS Audio and Speech Processing; IV Image and Video Processing;
 SP Signal Processing; SY Systems and Control
math Mathematics; AC Commutative Algebra; AG Algebraic Geometry; AP Analysis of PDEs; AT Algebraic Topology;
 CA Classical Analysis and ODEs; CO Combinatorics; CT Category Theory; CV Complex Variables; DG Differential Geometry;
 DS Dynamical Systems; FA Functional Analysis; GM General Mathematics; GN General Topology; GR Group Theory;
 GT Geometric Topology; HO History and Overview; IT Information Theory; KT K-Theory and Homology; LO Logic; MG Metric
 Geometry; MP Mathematical Physics; NA Numerical Analysis; NT Number Theory; OA Operator Algebras; OC Optimization and
 Control; PR Probability; QA Quantum Algebra; RA Rings and Algebras; RT Representation Theory; SG Symplectic Geometry;
 SP Spectral Theory; ST Statistics Theory
nlin Nonlinear Sciences; AO Adaptation and Self-Organizing Systems; CD Chaotic Dynamics; CG Cellular Automata and
 Lattice Gases; PS Pattern Formation and Solitons; SI Exactly Solvable and Integrable Systems
physics Physics; acc-ph Accelerator Physics; ao-ph Atmospheric and Oceanic Physics; app-ph Applied Physics;
 atm-clus Atomic and Molecular Clusters; atom-ph Atomic Physics; bio-ph Biological Physics; chem-ph Chemical Physics;
 class-ph Classical Physics; comp-ph Computational Physics; data-an Data Analysis, Statistics and Probability;
 ed-ph Physics Education; flu-dyn Fluid Dynamics; gen-ph General Physics; geo-ph Geophysics; hist-ph History and
 Philosophy of Physics; ins-det Instrumentation and Detectors; med-ph Medical Physics; optics Optics; plasm-ph Plasma
 Physics; pop-ph Popular Physics; soc-ph Physics and Society; space-ph Space Physics
q-bio Quantitative Biology; BM Biomolecules; CB Cell Behavior; GN Genomics; MN Molecular Networks; NC Neurons and
 Cognition; OT Other Quantitative Biology; PE Populations and Evolution; QM Quantitative Methods; SC Subcellular
 Processes; TO Tissues and Organs
q-fin Quantitative Finance; CP Computational Finance; EC Economics; GN General Finance; MF Mathematical Finance;
 PM Portfolio Management; PR Pricing of Securities; RM Risk Management; ST Statistical Finance; TR Trading and Market
 Microstructure
stat Statistics; AP Applications; CO Computation; ME Methodology; ML Machine Learning; OT Other Statistics;
 TH Statistics Theory
"""


_ARCHIVES = [
    [part.split(" ", 1) for part in line.split("; ")] for line in _TAXONOMY.replace("\n ", " ").strip().splitlines()
]
SUBJECT_NAMES = dict(parts[0] for parts in _ARCHIVES) | {
    f"{archive}.{code}": name for (archive, _), *subjects in _ARCHIVES for code, name in reversed(subjects)
}


def _codes_by_name() -> dict[str, str]:
    codes: dict[str, str] = {}
    for (archive, name), *subjects in _ARCHIVES:
        codes |= {f"{name} - {subject}".lower(): f"{archive}.{code}" for code, subject in subjects}
        if not subjects:
            codes[name.lower()] = archive
    return codes


_CODES = _codes_by_name()


def tagged_categories(tags: str, listed: str) -> list[str]:
    """The categories that tags name, parted by `;`, and that `listed` names in full, as in `cs, math.NT, hep-th`.

    Zotero sorts its tags, so those of the first listed archive are put first.
    """
    names = re.findall(r"[\w.-]+(?![\w.:-])", listed)
    codes = [name for name in names if "." in name or name in _CODES.values()]
    codes += (code for tag in tags.split(";") if (code := _CODES.get(re.sub(" [–—] ", " - ", tag.strip().lower()))))
    first = names[0].partition(".")[0] if names else ""
    return sorted(codes, key=lambda code: code.partition(".")[0] != first)
