#![no_main]

use ravelin_fuzz::texts;

ravelin_fuzz::target!(texts::content, texts::files());
