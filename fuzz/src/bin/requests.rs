#![no_main]

use ravelin_fuzz::decoders;

ravelin_fuzz::target!(decoders::requests, Vec::new());
