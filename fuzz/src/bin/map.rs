#![no_main]

use ravelin_fuzz::texts;

ravelin_fuzz::target!(texts::map, texts::maps());
