use eframe::egui::{self, pos2};
use trapline::{Rect, Vec2};

use crate::view::{Camera, Lens};

const SCREEN: egui::Rect = egui::Rect { min: pos2(13.0, 41.0), max: pos2(1280.0, 640.0) };

#[test]
fn neighbouring_tiles_meet_on_a_whole_pixel() {
    for (density, tile_size, scale) in [(1.0, 0.5, 96.0), (1.25, 0.3, 160.0), (2.0, 0.7, 45.0)] {
        let lens = Lens::new(SCREEN, density, Vec2::new(3.217, -8.9), scale);
        let tile = |column: i32| {
            lens.rect(Rect::centred([(f64::from(column) + 0.5) * tile_size, 0.0], [tile_size; 2]))
        };
        for column in -50..50 {
            assert_eq!(tile(column).right(), tile(column + 1).left());
            let pixel = tile(column).right() * density;
            assert!((pixel - pixel.round()).abs() < 1e-2);
        }
    }
}

#[test]
fn it_centres_the_player_but_stops_at_the_edge_of_the_level() {
    let view = |player: [f64; 2], level: [f64; 2]| {
        let mut camera = Camera::default();
        let lens = |camera: &Camera| camera.lens(SCREEN, 1.0, 0.5, Vec2::ZERO);
        camera.follow(
            Some(player.into()),
            Some(Rect { min: Vec2::ZERO, max: level.into() }),
            &lens(&camera),
            0.5,
            0.0,
        );
        lens(&camera).view()
    };
    let near = |a: Vec2, b: [f64; 2]| (a - b.into()).length() < 0.02;
    assert!(near(view([40.0, 30.0], [100.0, 100.0]).centre(), [40.0, 30.0]));
    assert!(near(view([3.0, 2.0], [100.0, 100.0]).min, [0.0, 0.0]));
    assert!(view([0.25, 0.25], [100.0, 100.0]).min.x < -1.5, "a player in the corner is not under a card");
    assert!(near(view([1.0, 1.0], [4.0, 2.0]).centre(), [2.0, 1.0]));
}
