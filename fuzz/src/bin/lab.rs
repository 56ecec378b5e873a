#![no_main]

use ravelin_fuzz::texts;

ravelin_fuzz::target!(texts::lab, texts::scenarios());
